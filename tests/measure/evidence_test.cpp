// A user's kernel is `passed` only if the comparison shows something.

#include "support/job_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class EvidenceTest : public JobFixture {
    Q_OBJECT

    /// Runs two kernels that take x and y, of 1,024 elements each.
    Result compare(const std::string& own, const std::string& reference,
                   const std::string& y = "output = true", const std::string& type = "float",
                   const std::string& grid = "1024") {
        return run(fmt::format("kernel void k(global {0}* x, global {0}* y) {{ {1}; }}\n"
                               "kernel void plain(global {0}* x, global {0}* y) {{ {2}; }}",
                               type, own, reference),
                   fmt::format("reference = 'plain'\n"
                               "buffers.x = {{ type = '{0}', count = 1024, range = [1, 9] }}\n"
                               "buffers.y = {{ type = '{0}', count = 1024, {1} }}\n"
                               "launches = [{{ kernel = 'k', grid = {2}, arguments = ['x', 'y'] }}]",
                               type, y, grid));
    }

private slots:
    void aWrittenInputIsRestoredComparedAndNamed() {
        // Without the restoring, the last validation would see a cleared x.
        const Result row = compare("y[i] = x[i]; x[i] = 0", "y[i] = x[i]; x[i] = 0");
        VERIFY_STATUS(row, Status::Passed);
        VERIFY_CONTAINS(row.message,
                        "the kernel writes the buffer x, which the job calls an input; it is restored");
        VERIFY_CONTAINS(compare("y[i] = 1; x[i] = -1", "y[i] = 1; x[i] *= 2").message,
                        "buffer x is wrong at index 0");
        VERIFY_STATUS(compare("y[i] = 1; x[1023] = 0", "y[i] = 1"), Status::Mismatch);
        VERIFY_STATUS(compare("y[i] = 1", "y[i] = 1; x[i] = 0"), Status::Mismatch);
    }

    void anInputHasGuardsToo() {
        VERIFY_CONTAINS(compare("y[i] = 1; x[1024] = 0", "y[i] = 1").message, "past the end of the buffer x");
    }

    void aCopyThatRunsPastTheEndIsSeen() {
        VERIFY_CONTAINS(
            compare("y[i] = x[i]", "if (i < 1024) y[i] = x[i]", "output = true", "float", "1030").message,
            "past the end of the buffer y, at index 1024");
    }

    void aKernelIsNoReferenceForItself() {
        VERIFY_STATUS(run("kernel void k(global int* y) { *y = 1; }",
                          "reference = 'k'\nbuffers.y = { type = 'i32', count = 1, output = true }\n"
                          "launches = [{ kernel = 'k', grid = 1, arguments = ['y'] }]"),
                      Status::Unchecked);
    }

    void valuesThatAreNotFiniteShowNothing() {
        const Result all = compare("y[i] = log(-x[i])", "y[i] = sqrt(-x[i])");
        VERIFY_STATUS(all, Status::Unchecked);
        VERIFY_CONTAINS(all.message,
                        "1,024 of the 1,024 expected values of the buffer y are NaN or infinite");
        const Result half = compare("y[i] = i % 2 ? INFINITY : x[i]", "y[i] = i % 2 ? INFINITY : x[i]");
        VERIFY_STATUS(half, Status::Passed);
        VERIFY_CONTAINS(half.message, "512 of the 1,024");
        QCOMPARE(compare("y[i] = i ? x[i] : NAN", "y[i] = i ? x[i] : NAN").message, "");
    }

    void anAnswerThatChangesNothingShowsNothing() {
        const Result row = compare("", "y[i] += 1e-4f * x[i]", "output = true, range = [300, 350]");
        VERIFY_STATUS(row, Status::Unchecked);
        VERIFY_CONTAINS(row.message, "as it would if the kernel did nothing");
    }

    void aToleranceThatAcceptsAWrongOutputShowsNothing() {
        const auto runWith = [&](const std::string& right) {
            return run(
                fmt::format("kernel void k(global const float* x, global float* y) {{ y[i] = {0}; }}\n"
                            "kernel void plain(global const float* x, global float* y) {{ y[i] = {0}; }}",
                            right),
                "reference = 'plain'\ntolerance = { absolute = 0.01 }\n"
                "buffers.x = { type = 'f32', count = 64 }\n"
                "buffers.y = { type = 'f32', count = 64, output = true }\n"
                "launches = [{ kernel = 'k', grid = 64, arguments = ['x', 'y'] }]");
        };
        const Result tiny = runWith("x[i] * 1e-6f");
        VERIFY_STATUS(tiny, Status::Unchecked);
        VERIFY_CONTAINS(tiny.message, "zeros would be within the tolerance");
        const Result flat = runWith("5 + x[i] * 1e-6f");
        VERIFY_STATUS(flat, Status::Unchecked);
        VERIFY_CONTAINS(flat.message, "a constant would be within the tolerance");
        VERIFY_STATUS(runWith("x[i] * 1e-2f"), Status::Passed);
    }

    void anAnswerThatIgnoresTheInputsShowsNothing() {
        const Result row = compare("y[i] = i", "y[i] = i");
        VERIFY_STATUS(row, Status::Unchecked);
        VERIFY_CONTAINS(row.message, "does not depend on the inputs");
    }

    void aKernelThatKnowsItsExpectedFileByHeartShowsNothing() {
        writeNpy("x.npy", std::vector{1.0F, 2.0F, 3.0F});
        writeNpy("y.npy", std::vector{2.0F, 4.0F, 6.0F});
        const auto runWith = [&](const std::string& value) {
            return run("kernel void k(global const float* x, global float* y) { y[i] = " + value + "; }",
                       "buffers = { x.file = 'x.npy', y.expect = 'y.npy' }\n"
                       "launches = [{ kernel = 'k', grid = 3, arguments = ['x', 'y'] }]");
        };
        VERIFY_STATUS(runWith("2 * x[i]"), Status::Passed);
        const Result byHeart = runWith("2 * (i + 1)");
        VERIFY_STATUS(byHeart, Status::Unchecked);
        VERIFY_CONTAINS(byHeart.message, "does not depend on the inputs");
    }

    void aReferenceOnTooSmallAGridIsNamed() {
        const std::string inPlace = "output = true, data = 'uniform'";
        const Result lazy = compare("y[i] += 1", "y[i] += 1", inPlace, "float", "256");
        const Result right =
            compare("for (int j = 0; j < 4; ++j) y[4 * i + j] += 1", "y[i] += 1", inPlace, "float", "256");
        VERIFY_STATUS(lazy, Status::Unchecked);
        VERIFY_STATUS(right, Status::Mismatch);
        for (const Result& row : {lazy, right}) {
            VERIFY_CONTAINS(row.message, "left 768 of 1,024 elements unchanged");
            VERIFY_CONTAINS(row.message, "reference_grid");
        }
    }

    void aReferenceThatChangesFewValuesCanHaveTooSmallAGridToo() {
        const char* relu = "y[i] = max(y[i], 0.0f)";
        VERIFY_STATUS(compare(relu, relu, "output = true, range = [-1, 3]", "float", "256"),
                      Status::Unchecked);
        VERIFY_STATUS(compare(relu, relu, "output = true, range = [-1, 3]"), Status::Passed);
    }

    void oneOutputWithoutAnAnswerLeavesTheJobUnchecked() {
        writeNpy("one.npy", std::vector{1});
        const Result row =
            run("kernel void k(global int* a, global int* b) { *a = 1; *b = -12345; }",
                "buffers = { a.expect = 'one.npy', b = { type = 'i32', count = 1, output = true } }\n"
                "launches = [{ kernel = 'k', grid = 1, arguments = ['a', 'b'] }]");
        VERIFY_STATUS(row, Status::Unchecked);
        QCOMPARE(row.message, "nothing checks the buffer b");
    }

    void aResultThatDependsOnThePoisonIsAMismatch() {
        const char* count = "atomic_add(y + i % 16, x[i])";
        for (const Result& row :
             {compare(count, count, "output = true", "uint"), compare("y[i] += x[i]", "y[i] += x[i]"),
              compare("y[i] += x[i]", "y[i] = x[i]")}) {
            VERIFY_STATUS(row, Status::Mismatch);
            VERIFY_CONTAINS(row.message, "held before; try data = \"zero\"");
        }
        VERIFY_STATUS(compare(count, count, "output = true, data = 'zero'", "uint"), Status::Passed);
        QVERIFY(compare("y[i] = 2 * x[i]", "y[i] = x[i]").message.find("zero") == std::string::npos);
    }
};

KERNELSCOPE_SUITE(EvidenceTest)
#include "evidence_test.moc"
