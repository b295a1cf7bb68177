#include "cases/catalogue.hpp"
#include "runs/expansion.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

LaunchPlan planned(const std::string& caseName, const char* variant, const DispatchSettings& request,
                   const DeviceInfo& device = describedGpu()) {
    Job job = quickJob(caseName, variant, ElementType::I32, 1'000'000);
    job.builtIn().dispatch = request;
    return planJob(job, device);
}

} // namespace

class PlannerTest : public QObject {
    Q_OBJECT

private slots:
    void automaticPartsNeverCauseAnError() {
        std::mt19937_64 random(3);
        const auto sometimes = [&](auto value) {
            return random() % 2 == 0 ? std::optional(value) : std::nullopt;
        };
        for (int round = 0; round < 500; ++round) {
            DeviceInfo device = describedGpu();
            device.maxGroupSize = std::array{1U, 12U, 64U, 1024U}.at(random() % 4);
            const DispatchSettings request{sometimes(Extent{1 + (random() % 3000), 1 + (random() % 3), 1}),
                                           sometimes(Extent{1 + (random() % 300), 1 + (random() % 2), 1}),
                                           sometimes(1 + (random() % 70)), sometimes(1 + (random() % 20))};
            if (dispatchError(request) || dispatchRefusal(request, device)) {
                continue;
            }
            const LaunchPlan plan =
                planned(allCases().at(random() % allCases().size())->name(), "auto", request, device);
            const DispatchSettings launched = DispatchSettings::of(plan.dispatch);
            QVERIFY(!dispatchError(launched) && !dispatchRefusal(launched, device));
            QVERIFY(plan.dispatch.group == request.group.value_or(plan.dispatch.group));
            QCOMPARE(plan.dispatch.wave, request.wave.value_or(plan.dispatch.wave));
            QCOMPARE(plan.items, request.items.value_or(plan.items));
        }
    }

    void theGridIsRoundedDownOnlyForAFixedGroup() {
        QCOMPARE(planned("square", "auto", {Extent{1000}, Extent{256}}).dispatch.grid.x, 768U);
        QCOMPARE(planned("square", "auto", {Extent{1000}}).dispatch.grid.x, 1000U);
    }

    void autoFindsAVariantThatTakesTheDispatch() {
        const DispatchSettings ragged{.group = Extent{100}, .wave = 32};
        QCOMPARE(planned("scan", "auto", {}).variant, "single-pass");
        QCOMPARE(planned("scan", "auto", ragged).variant, "reduce-then-scan");
        VERIFY_CONTAINS(thrownBy<Unsupported>([&] { planned("scan", "single-pass", ragged); }),
                        "does not split into waves of 32");
    }

    void theScanTakesItsShapeFromSizeAndType() {
        const auto itemsFor = [](ElementType type, std::uint64_t size, std::uint64_t computeUnits = 132) {
            DeviceInfo device = describedGpu();
            device.computeUnits = computeUnits;
            return planJob(quickJob("scan", "auto", type, size), device).items;
        };
        using enum ElementType;
        QCOMPARE(itemsFor(I32, 16 * MiB), 48U);
        QCOMPARE(itemsFor(I32, 16 * MiB, 32), 128U);
        QCOMPARE(itemsFor(I32, 32 * MiB), 128U);
        QCOMPARE(itemsFor(I64, 16 * MiB), 64U);
        QCOMPARE(itemsFor(F32, 32 * MiB), 96U);
    }

    void autoChoosesTheHistogramByItsBins() {
        const auto variantFor = [](ElementType type, std::uint64_t size, const char* bins) {
            return planJob(quickJob("histogram", "auto", type, size, {{"bins", bins}}), describedGpu())
                .variant;
        };
        using enum ElementType;
        QCOMPARE(variantFor(I32, 64 * MiB, "4096"), "branchless");
        QCOMPARE(variantFor(I32, 64 * MiB, "4097"), "coarsened");
        QCOMPARE(variantFor(I32, 64 * MiB, "131072"), "sliced");
        QCOMPARE(variantFor(I32, 64 * KiB, "131072"), "coarsened");
        QCOMPARE(variantFor(F32, 64 * MiB, "131072"), "coarsened");
        QCOMPARE(variantFor(F32, 64 * MiB, "65536"), "sliced");
    }

    void onlyPtxSavesTheCommandThatClearsTheBins() {
        const Job job = quickJob("histogram", "branchless", ElementType::U16, MiB);
        DeviceInfo device = describedGpu();
        QCOMPARE(planJob(job, device).steps.size(), 1U);
        device.allowsNativeWaves = false;
        QCOMPARE(planJob(job, device).steps.size(), 2U);
    }

    // 48 KiB hold 12,288 counters. The driver takes 16, the spare bin one and the last group's flag one.
    void theSpareBinMustFitToo() {
        const auto planFor = [](const char* bins) {
            return planJob(quickJob("histogram", "branchless", ElementType::U8, MiB, {{"bins", bins}}),
                           describedGpu());
        };
        VERIFY_CONTAINS(planFor("12270").source, "#define COPIES 1\n");
        VERIFY_CONTAINS(thrownBy<Unsupported>([&] { planFor("12271"); }), "do not fit in local memory");
    }

    void slicesHaveALimit() {
        const Job job = quickJob("histogram", "sliced", ElementType::I32, MiB, {{"bins", "1M"}});
        VERIFY_CONTAINS(thrownBy<Unsupported>([&] { planJob(job, describedGpu()); }), "its limit is 64");
    }

    void integerBinsAreDividedOnlyWithin32Bits() {
        const auto divides = [](const char* bins, const char* range) {
            const Job job =
                quickJob("histogram", "auto", ElementType::I32, 1, {{"bins", bins}, {"range", range}});
            return planJob(job, describedGpu()).source.find("#define PERIOD_BINS") != std::string::npos;
        };
        QVERIFY(divides("65535", "0:65537"));
        QVERIFY(!divides("65537", "0:65538"));
    }

    void laterNvidiaGpusPrefetchToo() {
        for (const std::uint64_t major : {8U, 9U, 12U}) {
            DeviceInfo device = describedGpu();
            device.nvidiaMajor = major;
            const LaunchPlan plan = planJob(quickJob("compact", "auto", ElementType::U8, MiB), device);
            QCOMPARE(plan.source.find("#define PREFETCH_TILES 0") == std::string::npos, major >= 9);
            QCOMPARE(plan.items, 64U);
        }
    }

    void refusesWhatTheDeviceCannotHold() {
        DeviceInfo device = describedGpu();
        const auto refusal = [&](ElementType type, std::uint64_t size) {
            return thrownBy<Unsupported>([&] { planJob(quickJob("square", "auto", type, size), device); });
        };
        VERIFY_CONTAINS(refusal(ElementType::F32, maxElements), "limit for one buffer");
        device.memoryBytes = 20 * GiB;
        VERIFY_CONTAINS(refusal(ElementType::F32, 4 * GiB), "together");
        device.hasDouble = false;
        VERIFY_CONTAINS(refusal(ElementType::F64, 1), "no f64");
    }

    void aSweepIsEveryCombination() {
        const std::vector devices(2, describedGpu());
        const Sweep sweep{.cases = {"reduce", "histogram"},
                          .variants = {"global", "local"},
                          .sizes = {1, 2},
                          .groups = {{32}, {64}}};
        const std::vector<Batch> batches = expandSweep(sweep, devices);
        QCOMPARE(batches.size(), 2U);
        QCOMPARE(batches[0].jobs.size(), (1U + 2U) * 2 * 2);
        QVERIFY(batches[0].jobs.front().builtIn().variantIsAutomatic);
        QCOMPARE(batches[0].jobs.back().builtIn().variant, "local");

        VERIFY_CONTAINS(thrownBy([&] { expandSweep({.variants = {"fast"}}, devices); }),
                        "histogram: global, local");
        VERIFY_CONTAINS(
            thrownBy([&] { expandSweep({.sizes = std::vector<std::uint64_t>(maxJobs)}, devices); }),
            "the limit is 100000");
    }
};

KERNELSCOPE_SUITE(PlannerTest)
#include "planner_test.moc"
