// Kernels that are wrong on purpose. They run on the CPU only, never on a GPU that others may share.

#include "measure/runner.hpp"
#include "measure/sampling.hpp"
#include "opencl/opencl_compute_device.hpp"
#include "plan/kernel_source.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

Job squareWith(const std::string& body, ElementType type = ElementType::F32) {
    Job job = quickJob("square", "coalesced", type, 1000, {},
                       visitType(type, []<typename T>(T) { return arrayOf(std::vector<T>(1000, 3)); }));
    job.builtIn().source =
        sourceOf("wrong.cl", "kernel void transform(global T* in, global T* out, ulong n) {\n"
                             "const long i = get_global_id(0); if (i < n) {" +
                                 body + "}}");
    return job;
}

/// The variant's own source with one piece of text replaced.
void sabotage(Job& job, const std::string& file, const std::string& from, const std::string& to) {
    std::string text(embeddedKernels().at(file));
    job.builtIn().source = sourceOf(file, text.replace(text.find(from), from.size(), to));
}

} // namespace

class ValidationTest : public QObject {
    Q_OBJECT

    Device device_ = Device::select("BESTCPU");
    Runner runner_{openclBackend(device_)};

private slots:
    void aRightKernelPassesWithAllItsFigures() {
        Job job = squareWith("out[i] = in[i] * in[i];");
        job.method = {.samples = 7, .copyBack = true};
        const Result row = runner_.run(job);
        VERIFY_STATUS(row, Status::Passed);
        QCOMPARE(row.sampleCount, 7U);
        QCOMPARE(row.bytes, 8000U);
        QCOMPARE(row.clock, Clock::Device);
        QVERIFY(row.minUs > 0 && row.minUs <= row.ciLowUs && row.ciLowUs <= row.medianUs &&
                row.medianUs <= row.maxUs);
        QVERIFY(row.uploadUs > 0 && row.downloadUs > 0 && row.referenceUs > 0);
    }

    void wrongKernelsFail_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("cause");
        QTest::newRow("writes nothing") << "" << "1000 of 1000 elements differ";
        QTest::newRow("NaN") << "out[i] = i == 5 ? NAN : 9;"
                             << "at index 5: expected 9, actual nan; 1 of 1000";
        QTest::newRow("last element")
            << "out[i] = i == n - 1 ? 8 : 9;" << "at index 999: expected 9, actual 8; 1 of 1000";
        QTest::newRow("one ULP") << "out[i] = nextafter(9.0f, 10.0f);" << "at index 0";
        QTest::newRow("past the end")
            << "out[i] = out[i + 1] = 9;" << "past the end of the output, at index 1000";
        QTest::newRow("before the start")
            << "out[i] = out[i - 1] = 9;" << "before the start of the output, at index -1";
        QTest::newRow("right only once") << "out[i] = in[i] * in[i]; in[i] = 0;" << "after the timed runs";
    }

    void wrongKernelsFail() {
        QFETCH(const QString, body);
        QFETCH(const QString, cause);
        const Result row = runner_.run(squareWith(body.toStdString()));
        VERIFY_STATUS(row, Status::Mismatch);
        VERIFY_CONTAINS(row.message, cause.toStdString());
        QVERIFY(!row.gbPerS && !row.medianUs);
    }

    void anAnswerThatEqualsThePoisonDoesNotHideALazyKernel() {
        Job job = squareWith("", ElementType::U8);
        job.builtIn().problem =
            quickJob("copy", "", ElementType::U8, 1, {}, arrayOf<std::uint8_t>({0xA5})).builtIn().problem;
        VERIFY_STATUS(runner_.run(job), Status::Mismatch);
    }

    void anEditedKernelGetsOtherInputsAndGarbageToo() {
        const Result byHeart = runner_.run(squareWith("out[i] = 9;"));
        VERIFY_STATUS(byHeart, Status::Mismatch);
        VERIFY_CONTAINS(byHeart.message, "with negative or large values in the input");
        VERIFY_STATUS(runner_.run(squareWith("out[i] = in[i] * fabs(in[i]);")), Status::Mismatch);
        VERIFY_STATUS(runner_.run(squareWith("out[i] = in[i] * in[i] + 0 * in[n];")), Status::Mismatch);
        // It marks its input as done, and would skip the work in every sample.
        VERIFY_CONTAINS(
            runner_.run(squareWith("if (in[i] != 7) { out[i] = in[i] * in[i]; in[i] = 7; }")).message,
            "after the timed runs");
    }

    void anEditedHistogramMustLeaveOutValuesBeyondItsRange() {
        Job job = quickJob("histogram", "global", ElementType::I32, 10'000);
        sabotage(job, "histogram/global.cl", "is_counted(in[i])", "1");
        VERIFY_CONTAINS(runner_.run(job).message, "values outside the range");
    }

    void anUnorderedOutputMustStillHoldTheRightElements() {
        Job job = quickJob("compact", "atomic-append", ElementType::I32, 10'000);
        VERIFY_CONTAINS(runner_.run(job).message, "unordered");
        sabotage(job, "compact/atomic-append.cl", "] = in[i];", "] = in[i] + (in[i] == 1) - (in[i] == 2);");
        VERIFY_CONTAINS(runner_.run(job).message, "does not hold the right");
    }

    void aKernelThatLeavesItsStateDirtyFails() {
        Job job = quickJob("scan", "chained", ElementType::I32, 100'000);
        sabotage(job, "scan/chained.cl", "clear_for_next_launch(", "(void)(");
        VERIFY_CONTAINS(runner_.run(job).message, "after the timed runs");
    }

    void aBuildErrorCarriesTheLogWithTheUsersLine() {
        const Result row = runner_.run(squareWith("undeclared = 1;"));
        VERIFY_STATUS(row, Status::BuildFailed);
        VERIFY_CONTAINS(row.message, "wrong.cl:2");
    }

    void oneDroppedGroupFailsAFloatSum() {
        Job job = quickJob("reduce", "coarsened", ElementType::F32, 1U << 24U);
        job.builtIn().dispatch = {.grid = Extent{1U << 24U}, .group = Extent{256}, .items = 1};
        VERIFY_STATUS(runner_.run(job), Status::Passed);
        sabotage(job, "reduce/coarsened.cl", "] = total;", "] = group_id() == 77 ? 0 : total;");
        VERIFY_STATUS(runner_.run(job), Status::Mismatch);
    }

    void oneDroppedBlockFailsAFloatScan() {
        Job job = quickJob("scan", "chained", ElementType::F32, 1U << 24U);
        VERIFY_STATUS(runner_.run(job), Status::Passed);
        sabotage(job, "scan/chained.cl", "block_sum(in + first, length)",
                 "first + 2 * ITEMS == n ? 0 : block_sum(in + first, length)");
        VERIFY_STATUS(runner_.run(job), Status::Mismatch);
    }

    // On a GPU too, the bound at the far end must stay below half of the share of one group.
    void boundsOfTunedGpuVariantsAreTight() {
        constexpr std::uint64_t size = 1U << 24U;
        for (const char* caseName : {"reduce", "scan"}) {
            const LaunchPlan plan =
                planJob(quickJob(caseName, "auto", ElementType::F32, size), describedGpu());
            const double relativeBound = (plan.depth.fixed + (plan.depth.perElement * size)) * 0x1p-24;
            QVERIFY(relativeBound < 0.5 / static_cast<double>(plan.dispatch.groups().volume()));
        }
    }

    void samplingStopsWhenSteadyOrOutOfTime() {
        const std::vector<double> steady(10, 100.0);
        const std::vector<double> noisy{90, 110, 80, 120, 95, 105, 85, 115, 99, 101};
        QVERIFY(hasEnoughSamples({}, steady, 0));
        QVERIFY(!hasEnoughSamples({}, {100, 100, 100}, 0.5));
        QVERIFY(!hasEnoughSamples({}, noisy, 0.01));
        QVERIFY(hasEnoughSamples({}, noisy, 1));
        QVERIFY(!hasEnoughSamples({.durationSeconds = 5}, steady, 4.9));
        QVERIFY(hasEnoughSamples({.durationSeconds = 5}, noisy, 5));
        QVERIFY(!hasEnoughSamples({.samples = 11}, steady, 100));
    }
};

KERNELSCOPE_SUITE(ValidationTest)
#include "validation_test.moc"
