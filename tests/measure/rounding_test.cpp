// Right floating-point code passes by default, and faults of a like size do not.

#include "support/job_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class RoundingTest : public JobFixture {
    Q_OBJECT

    /// Both bodies write 1,024 floats to y. `x` is the rest of that buffer's table.
    Result compare(const std::string& own, const std::string& reference,
                   const std::string& x = "count = 1024", const RunOptions& options = {}) {
        return run(fmt::format("kernel void k(global const float* x, global float* y) {{ {}; }}\n"
                               "kernel void plain(global const float* x, global float* y) {{ {}; }}",
                               own, reference),
                   "reference = 'plain'\nbuffers.x = { type = 'f32', " + x +
                       " }\nbuffers.y = { type = 'f32', count = 1024, output = true }\n"
                       "launches = [{ kernel = 'k', grid = 1024, arguments = ['x', 'y'] }]",
                   options);
    }

    static std::string rowSum(const char* type, const char* loop) {
        return fmt::format("{} s = 0; for ({}) s += x[i * 2048 + j]; y[i] = s", type, loop);
    }

private slots:
    void cancellationIsNoFault() {
        const char* exact = "y[i] = x[i] * 0.1 - 12";
        VERIFY_STATUS(compare("y[i] = x[i] * 0.1f - 12", exact), Status::Passed);
        VERIFY_STATUS(compare("y[i] = x[i] * 0.1f - 12.002f", exact), Status::Mismatch);
    }

    void aReorderedSumIsNoFaultAndADroppedTermIs() {
        const std::string exact = rowSum("double", "int j = 0; j < 2048; ++j");
        for (const char* x : {"count = '2^21'", "count = '2^21', range = [-1, 1]"}) {
            VERIFY_STATUS(compare(rowSum("float", "int j = 2047; j >= 0; --j"), exact, x), Status::Passed);
            const Result dropped = compare(rowSum("float", "int j = 2047; j > 0; --j"), exact, x);
            VERIFY_STATUS(dropped, Status::Mismatch);
            QVERIFY(dropped.message.find("may be rounding") == std::string::npos);
        }
    }

    void theTailOfAGeluIsNoFault() {
        VERIFY_STATUS(
            compare("y[i] = 0.5f * x[i] * (1 + tanh(x[i]))", "y[i] = x[i] / (1 + exp(-2.0 * x[i]))"),
            Status::Passed);
    }

    void constantsThatCancelNearZeroAreNoFault() {
        VERIFY_STATUS(
            compare("y[i] = 1 - cos(x[i])", "y[i] = 1 - cos((double)x[i])", "count = 1024, range = [-2, 2]"),
            Status::Passed);
    }

    void aTailThatIsCutOffIsAFault() {
        VERIFY_STATUS(compare("y[i] = x[i] < -9 ? 0 : exp(x[i])", "y[i] = exp(x[i])",
                              "count = 1024, range = [-20, 20]"),
                      Status::Mismatch);
    }

    void largeOutputsDoNotHideAFaultInSmallOnes() {
        VERIFY_STATUS(compare("y[i] = exp(x[i]) * (x[i] < 3 ? 1.01f : 1)", "y[i] = exp(x[i])",
                              "count = 1024, range = [0, 80]"),
                      Status::Mismatch);
    }

    void aKernelGainsNothingByBeingErratic() {
        VERIFY_STATUS(
            compare("y[i] = x[i] + 0.01f * sin(x[i] * 1e7f)", "y[i] = x[i]", "count = 1024, range = [1, 2]"),
            Status::Mismatch);
    }

    void aKernelGainsNothingByGivingJunkOfAnySize() {
        for (const char* seed : {"1", "2", "3", "4", "5", "6", "7", "8"}) {
            const char* junk = "i == 0 ? as_float(0x46000000u + (as_uint(x[0]) * 2654435761u >> 3)) : 0";
            VERIFY_STATUS(compare(fmt::format("y[i] = x[i] + ({})", junk), "y[i] = x[i]",
                                  "count = 1024, range = [1, 2]", {.seed = seed}),
                          Status::Mismatch);
        }
    }

    void termsFarBeyondAllInputsAndOutputsAreNoFault() {
        VERIFY_STATUS(compare("y[i] = 1e5f * x[i] - 1e5f * x[i + 1024]",
                              "y[i] = 1e5 * x[i] - 1e5 * x[i + 1024]",
                              "count = 2048, range = [100, 100.001]"),
                      Status::Passed);
    }

    void aMismatchOffersAToleranceThatWouldDo() {
        const auto runWith = [&](const char* factor, const std::string& tolerance = "") {
            return compare(fmt::format("y[i] = {} * x[i]", factor), "y[i] = x[i]", "count = 1024",
                           {.tolerance = tolerance});
        };
        const std::string close = runWith("1.0001f").message;
        VERIFY_CONTAINS(close, "the largest error is 0.025");
        VERIFY_CONTAINS(close, "may be rounding, and would pass with tolerance = 3e-04");
        VERIFY_STATUS(runWith("1.0001f", "3e-04"), Status::Passed);
        VERIFY_CONTAINS(runWith("1.01f").message, "too large for rounding");
        VERIFY_CONTAINS(runWith("2").message, "a fault and not rounding");
    }

    void aToleranceThatIsGivenAppliesToIntegers() {
        writeNpy("y.npy", std::vector{1'000'000, 2'000'000});
        const auto runWith = [&](const std::string& tolerance) {
            return run("kernel void k(global int* y) { y[i] = 1000000 * (i + 1) + 3; }",
                       tolerance + "\nbuffers.y.expect = 'y.npy'\n"
                                   "launches = [{ kernel = 'k', grid = 2, arguments = ['y'] }]");
        };
        VERIFY_STATUS(runWith(""), Status::Mismatch);
        VERIFY_STATUS(runWith("tolerance = 1e-5"), Status::Passed);
        VERIFY_STATUS(runWith("tolerance = { absolute = 2 }"), Status::Mismatch);
    }

    void structsAreComparedByField() {
        const auto runWith = [&](const char* changes) {
            return run(
                fmt::format(
                    "typedef struct {{ uchar tag; float weight; }} Item;\n"
                    "kernel void k(global const float* x, global Item* y) {{"
                    "    ((global uchar*)y)[8 * i + 2] = 7; y[i].tag = i; y[i].weight = x[i] * 0.1f; {}; }}\n"
                    "kernel void plain(global const float* x, global Item* y) {{"
                    "    y[i].tag = i; y[i].weight = x[i] / 10; }}",
                    changes),
                "reference = 'plain'\nbuffers.x = { type = 'f32', count = 100 }\n"
                "buffers.y = { type = 'u8', shape = [100, 8], output = true }\n"
                "launches = [{ kernel = 'k', grid = 100, arguments = ['x', 'y'] }]");
        };
        const Result right = runWith("");
        VERIFY_STATUS(right, Status::Passed);
        QCOMPARE(right.message, "");
        VERIFY_CONTAINS(runWith("y[i].weight += i == 70").message, "in the field weight at index 70");
        VERIFY_CONTAINS(runWith("y[i].tag += i == 3").message, "in the field tag at index 3");
    }
};

KERNELSCOPE_SUITE(RoundingTest)
#include "rounding_test.moc"
