// Users' kernels through the runner. The wrong ones run on the CPU only.

#include "cases/catalogue.hpp"
#include "formats/npy.hpp"
#include "measure/runner.hpp"
#include "opencl/opencl_compute_device.hpp"
#include "plan/kernel_source.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "support/sample.hpp"
#include "support/support.hpp"

#include <numeric>

using namespace kernelscope;
using namespace kernelscope::test;

class OwnKernelTest : public QObject {
    Q_OBJECT

    Folder folder_;
    Device device_ = Device::select("BESTCPU");
    Runner runner_{openclBackend(device_)};

    /// `body` is for element i of x and y. The reference makes y twice x.
    Result run(const std::string& body, const std::string& head = "reference = 'twice'",
               const std::string& output = "output = true",
               const std::string& parameters = "global const float* x, global float* y, uint n") {
        const auto kernel = [](const char* name, const std::string& declared, const std::string& statement) {
            return fmt::format(
                "kernel void {}({}) {{ size_t i = get_global_id(0); if (i < 1000) {{ {}; }} }}\n", name,
                declared, statement);
        };
        const RunOptions options{
            .sizes = "1000",
            .cache = "warm",
            .samples = "3",
            .jobFile = folder_.path("j.toml"),
            .sourceText =
                kernel("k", parameters, body) +
                kernel("twice", "global const float* x, global float* y, uint n", "y[i] = 2 * x[i]"),
            .jobText = head +
                       "\nsource = 'k.cl'\nkernel = 'k'\ngrid = 'n'\ngroup = 64\n[[arguments]]\ntype = "
                       "'f32'\ncount = 'n'\nrange = [1, 2]\n"
                       "[[arguments]]\ntype = 'f32'\ncount = 'n'\n" +
                       output + "\n[[arguments]]\ntype = 'u32'\nvalue = 'n'"};
        return runner_.run(expandSweep(buildSweep(options), std::vector{device_.info()}).at(0).jobs.at(0));
    }

    void writeNpy(const char* name, float value, std::size_t count = 1000) {
        NpyWriter(folder_.path(name)).append(arrayOf(std::vector(count, value))->view(), count);
    }

private slots:
    void onlyAComparedOutputPasses() {
        const Result passed = run("y[i] = x[i] + x[i]", "reference = 'twice'\nflops = 'n'");
        VERIFY_STATUS(passed, Status::Passed);
        QVERIFY(passed.bytes == 8000U && passed.gridX == 1024U && passed.gflopPerS > 0 &&
                passed.source.starts_with("k.cl@"));
        const Result unchecked = run("y[i] = 0", "");
        VERIFY_STATUS(unchecked, Status::Unchecked);
        QVERIFY(unchecked.gbPerS > 0);
    }

    void theToleranceIsRelativeOrAbsolute() {
        VERIFY_STATUS(run("y[i] = 2.000002f * x[i]"), Status::Passed);
        VERIFY_STATUS(run("y[i] = 2.001f * x[i]"), Status::Mismatch);
        VERIFY_STATUS(run("y[i] = 2.001f * x[i]", "reference = 'twice'\ntolerance = 1e-3"), Status::Passed);
        VERIFY_STATUS(run("y[i] = 2 * x[i] + 0.5f", "reference = 'twice'\ntolerance = {absolute = 0.6}"),
                      Status::Passed);
        VERIFY_STATUS(run("y[i] = NAN", "reference = 'twice'\ntolerance = 1e30"), Status::Mismatch);
    }

    void anInPlaceBufferIsRestoredAndComparedWithAFile() {
        writeNpy("before.npy", 3);
        writeNpy("after.npy", 4);
        // A launch that met anything but the original would leave a mark in x, which is not restored.
        const std::string declared = "global float* x, global float* y, uint n";
        VERIFY_STATUS(run("if (y[i] != 3) x[i] = -1; y[i] += x[i] > 0", "",
                          "file = 'before.npy'\nexpect = 'after.npy'", declared),
                      Status::Passed);
        VERIFY_STATUS(run("y[i] += 2", "", "file = 'before.npy'\nexpect = 'after.npy'"), Status::Mismatch);
        writeNpy("short.npy", 4, 999);
        VERIFY_CONTAINS(thrownBy([&] { run("", "", "expect = 'short.npy'"); }),
                        "line 13: short.npy has 999 values");
    }

    void aMismatchSaysWhereAndSetsUnwrittenApart() {
        const Result row = run("if (i % 64 != 63) y[i] = i == 500 ? 0 : 2 * x[i]");
        VERIFY_CONTAINS(row.message, "at index 63");
        const MismatchMap& map = *row.mismatch;
        QCOMPARE(map.groupSpan, 64U);
        QCOMPARE(std::reduce(map.unwritten.begin(), map.unwritten.end()), 15U);
        QCOMPARE(map.wrong.at(500 / map.binWidth), 1U);
        QCOMPARE(map.marks.substr(62 - map.windowFirst, 3), ".u.");
        QCOMPARE(map.actual.at(0), map.expected.at(0));
        VERIFY_CONTAINS(run("y[i] = 2 * x[i]; y[n + 3] = 0", "").message, "past the end");
    }

    void wrongArgumentsAreNamedWithTheirLine() {
        const auto refusalOf = [&](const char* declared) {
            return thrownBy([&] { run("", "", "output = true", declared); });
        };
        VERIFY_CONTAINS(refusalOf("global float* x, global float* y"),
                        "line 14: the job has 3 arguments, and the kernel takes 2");
        VERIFY_CONTAINS(refusalOf("global int* x, global float* y, uint n"),
                        "line 6: argument 1 of k is `global int* x`: its type must be i32");
        VERIFY_CONTAINS(refusalOf("global float* x, local float* y, uint n"), "{ local = COUNT }");
        // This job is in schema 1, whose reader says how to write that there.
        VERIFY_CONTAINS(thrownBy([&] { run("", "", "local = 64"); }), "local must be true or false");
        VERIFY_CONTAINS(refusalOf("global float* x, global float* y, ulong n"), "line 14");
    }

    void everyVariantsCopyRunsAsItself() {
        for (const BuiltInCase* builtInCase : allCases()) {
            for (const Variant& variant : builtInCase->facts().variants) {
                Job job = quickJob(builtInCase->name(), variant.name, ElementType::I32, 3000);
                job.builtIn().source = sourceOf("my.cl", editableSource(builtInCase->name(), variant));
                QCOMPARE(variantNamedIn(job.builtIn().source->text),
                         builtInCase->name() + ':' + variant.name);
                const bool isInTheSample = isThorough() || &variant == &builtInCase->facts().variants.back();
                if (isInTheSample && variant.sourceFile.starts_with(builtInCase->name())) {
                    VERIFY_STATUS(runner_.run(job), Status::Passed);
                }
            }
        }
    }
};

KERNELSCOPE_SUITE(OwnKernelTest)
#include "own_kernel_test.moc"
