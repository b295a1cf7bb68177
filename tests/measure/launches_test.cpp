// Schema 2: several launches, and every kind of argument.

#include "support/job_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class LaunchesTest : public JobFixture {
    Q_OBJECT

private slots:
    void swappedNamesFollowTheLatestStep() {
        const std::string kernels =
            "kernel void step(global const int* a, global int* b) { b[i] = a[i] + 1; }\n"
            "kernel void pick(global const int* a, global int* b) { b[i - 2] = a[i]; }";
        writeNpy("start.npy", std::vector{0, 10, 20, 30});
        for (const int steps : {1, 2, 5}) {
            writeNpy("now.npy", std::vector{steps, 10 + steps, 20 + steps, 30 + steps});
            writeNpy("last.npy", std::vector{20 + steps, 30 + steps});
            const Result row = run(kernels, fmt::format("sizes.STEPS = {}", steps) + R"(
                buffers.next = { type = "i32", count = 4, scratch = true }
                buffers.now = { file = "start.npy", expect = "now.npy" }
                buffers.last = { expect = "last.npy" }
                [[launches]]
                kernel = "step"
                grid = 4
                arguments = ["now", "next"]
                repeat = "STEPS"
                swap = ["now", "next"]
                [[launches]]
                kernel = "pick"
                grid = 2
                offset = 2
                arguments = ["now", "last"])");
            VERIFY_STATUS(row, Status::Passed);
            QVERIFY(row.variant == "step+pick" && row.size == 4 && row.message.empty());
            QCOMPARE(std::ssize(row.timing->launches), steps + 1);
            QCOMPARE(row.timing->launches.back().name, "pick");
        }
    }

    void aLoopRepeatsSeveralLaunches() {
        const std::string kernels =
            "kernel void twice(global const int* a, global int* b) { b[i] = 2 * a[i]; }\n"
            "kernel void add(global int* b) { b[i] += 1; }";
        writeNpy("start.npy", std::vector{0, 1});
        for (const int rounds : {2, 3}) {
            writeNpy("end.npy", std::vector{(1 << rounds) - 1, (2 << rounds) - 1});
            const Result row = run(kernels, fmt::format("sizes.ROUNDS = {}", rounds) + R"(
                buffers.now = { file = "start.npy", expect = "end.npy" }
                buffers.next = { type = "i32", count = 2, scratch = true }
                [[launches]]
                repeat = "ROUNDS"
                swap = ["now", "next"]
                launches = [{ kernel = "twice", grid = 2, arguments = ["now", "next"] },
                            { kernel = "add", grid = 2, arguments = ["next"] }])");
            VERIFY_STATUS(row, Status::Passed);
            QCOMPARE(std::ssize(row.timing->launches), 2 * rounds);
        }
    }

    void aLoopEndsWhenItsFlagStaysZero() {
        writeNpy("start.npy", std::vector{1, 40, 5});
        writeNpy("end.npy", std::vector{101, 101, 101});
        const auto runWith = [&](int most) {
            return run("kernel void halve(global int* a, global int* more) { if (a[i] > 1) { a[i] /= 2; "
                       "*more = 1; } }"
                       "kernel void finish(global int* a) { a[i] += 100; }",
                       fmt::format("sizes.MOST = {}", most) + R"(
                buffers.a = { file = "start.npy", expect = "end.npy" }
                buffers.more = { type = "i32", count = 1, scratch = true }
                [[launches]]
                repeat = "MOST"
                while = "more"
                launches = [{ kernel = "halve", grid = 3, arguments = ["a", "more"] }]
                [[launches]]
                kernel = "finish"
                grid = 3
                arguments = ["a"])");
        };
        const Result row = runWith(1'000'000);
        VERIFY_STATUS(row, Status::Passed);
        // 40 takes five rounds, and a sixth finds nothing to do. Each clears the flag first.
        QVERIFY(row.launches == 13U && row.timing->launches.size() == 13 && row.message.empty());
        QCOMPARE(row.timing->launches.at(11).name, "halve");
        const Result cut = runWith(3);
        VERIFY_STATUS(cut, Status::Mismatch);
        VERIFY_CONTAINS(cut.message, "with its flag still raised");
    }

    void aMismatchSaysThatTheGridWasRoundedUp() {
        writeNpy("y.npy", std::vector(10, 1));
        VERIFY_CONTAINS(run("kernel void k(global int* y) { y[i] = 1; }",
                            "buffers.y.expect = 'y.npy'\n"
                            "launches = [{ kernel = 'k', grid = 10, group = 8, arguments = ['y'] }]")
                            .message,
                        "rounded up from 10 to 16");
    }

    void valuesArriveAsTheCompilerLaysThemOut() {
        writeNpy("y.npy", std::vector{1, 1, 1, 1, 1, 1});
        VERIFY_STATUS(run(R"(
            typedef struct { char c; float3 v; short s; } Mixed;
            kernel void k(global int* y, ulong big, int3 v, Mixed m, float one, global int* none, local int4* shared) {
                y[0] = big == 9007199254740993UL;
                y[1] = v.x == -1 && v.z == 12;
                y[2] = m.c == 3 && m.v.y == 0.5f && m.s == 6;
                y[3] = one == 1;
                y[4] = none == 0;
                shared[5] = 1;
                y[5] = shared[5].w;
            })",
                          R"(
            sizes.W = 6
            buffers.y.expect = "y.npy"
            [[launches]]
            kernel = "k"
            grid = 1
            arguments = ["y", 9007199254740993, [-1, 0, "2 * W"],
                         { struct = [["i8", 3], ["f32", [0, 0.5, 0]], ["i16", "W"]] },
                         { bytes = "0000803f" }, { null = true }, { local = "W" }])"),
                      Status::Passed);
    }

    void aBufferMayBePassedTwiceInPartsAndAsConstant() {
        const std::string kernel =
            "kernel void k(global const int* low, global int* high, constant int* add) {"
            "    high[i] = low[i] + add[0]; }";
        const auto job = [](const char* offset, std::uint64_t constants) {
            return fmt::format(
                "buffers.y = {{ type = 'i32', count = 2048, data = 'zero', expect = 'y.npy' }}\n"
                "buffers.add = {{ type = 'i32', count = {}, range = [5, 6] }}\n"
                "[[launches]]\nkernel = 'k'\ngrid = 1024\n"
                "arguments = ['y', {{ buffer = 'y', offset = {} }}, 'add']",
                constants, offset);
        };
        std::vector expected(1024, 0);
        expected.resize(2048, 5);
        writeNpy("y.npy", expected);
        VERIFY_STATUS(run(kernel, job("1024", 1)), Status::Passed);
        const Result askew = run(kernel, job("1", 1));
        VERIFY_STATUS(askew, Status::Unsupported);
        VERIFY_CONTAINS(askew.message, "sub-buffers start at multiples of");
        VERIFY_CONTAINS(run(kernel, job("1024", device.info().constantBytes)).message,
                        "limit for constant memory");
    }

    void halvesAreComparedAsFloatsAndNamedByRowAndColumn() {
        writeNpy("x.npy", std::vector{1.0F, 2.0F, 3.0F, 0.1F, 0.2F, 0.3F}, {2, 3});
        writeNpy("y.npy", std::vector{3.0, 6.0, 9.0, 0.3, 0.6, 0.9}, {2, 3});
        const auto runWith = [&](const char* factor, const char* shape = "[2, 3]") {
            return run(
                fmt::format("kernel void k(global const half* x, global half* y) {{"
                            "    vstore_half({} * vload_half(i, x), i, y); }}",
                            factor),
                fmt::format("parameters.T = 'f16'\nbuffers.x = {{ type = 'T', file = 'x.npy', shape = {} }}\n"
                            "buffers.y = {{ type = 'T', expect = 'y.npy' }}\n"
                            "launches = [{{ kernel = 'k', grid = 6, arguments = ['x', 'y'] }}]",
                            shape));
        };
        VERIFY_STATUS(runWith("3"), Status::Passed);
        VERIFY_CONTAINS(runWith("(i == 5 ? 3.02f : 3)").message,
                        "buffer y is wrong at [1, 2]: expected 0.8999");
        VERIFY_CONTAINS(thrownBy([&] { runWith("3", "[3, 2]"); }),
                        "x.npy has the shape [2, 3], and the buffer [3, 2]");
    }

    void imagesAreFilledSampledAndCompared() {
        writeNpy("in.npy", std::vector<std::uint8_t>{0, 100, 200, 250, 10, 20, 30, 40}, {2, 4});
        writeNpy("out.npy", std::vector<std::uint8_t>{50, 150, 225, 125, 15, 25, 35, 25}, {2, 4});
        const auto runWith = [&](const char* sampler, const char* condition) {
            return run(
                fmt::format("kernel void k(read_only image2d_t in, write_only image2d_t out, sampler_t s) {{"
                            "    int2 at = (int2)(i, get_global_id(1));"
                            "    float2 between = (float2)((at.x + 1) / 4.0f, (at.y + 0.5f) / 2);"
                            "    if ({}) write_imagef(out, at, read_imagef(in, s, between)); }}",
                            condition),
                fmt::format("buffers.in = {{ image = 'r', type = 'unorm8', file = 'in.npy' }}\n"
                            "buffers.out = {{ image = 'r', type = 'unorm8', expect = 'out.npy' }}\n"
                            "[[launches]]\nkernel = 'k'\ngrid = [4, 2]\n"
                            "arguments = ['in', 'out', {{ sampler = '{}' }}]",
                            sampler));
        };
        VERIFY_STATUS(runWith("repeat linear normalized", "1"), Status::Passed);
        VERIFY_CONTAINS(runWith("clamp_to_edge linear normalized", "1").message, "wrong at [0, 3]");
        VERIFY_CONTAINS(runWith("repeat linear normalized", "at.y == 0").message, "never written");
    }
};

KERNELSCOPE_SUITE(LaunchesTest)
#include "launches_test.moc"
