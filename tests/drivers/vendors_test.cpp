// GPUs of AMD, Intel and Arm, as a layer over PoCL answers for them.

#include "base/system.hpp"
#include "cases/planner.hpp"
#include "formats/results_csv.hpp"
#include "model/device_selection.hpp"
#include "support/cli_fixture.hpp"
#include "support/worker_runs.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class VendorsTest : public CliFixture {
    Q_OBJECT

    static std::vector<DeviceInfo> devicesWith(const std::string& faults) {
        useFaultyDriver(faults);
        return listDevices().devices;
    }

    /// The release before the cards had names of their own wrote only "gfx1030".
    void withoutCardName(const std::string& file) const {
        const QString text = QString::fromStdString(folder.read(file));
        std::ignore = folder.write(
            file, QString(text).replace("AMD Radeon RX 6800 (gfx1030)", "gfx1030").toStdString());
        QVERIFY(folder.read(file) != text.toStdString());
    }

    [[nodiscard]] Result rowOf(const QString& words) {
        return parseResultsCsv(run("run --size 5000 --samples 1 --csv - " + words).output).at(0);
    }

private slots:
    void aDiscreteGpuComesFirstAndThenTheLarger() {
        for (const auto& [faults, best] : {std::pair("gpu0=iris|gpu1=small-card", 1U),
                                           {"gpu0=radeon|gpu1=larger-radeon", 1U},
                                           {"gpu0=larger-radeon|gpu1=radeon", 0U},
                                           {"gpu0=mali|gpu1=iris", 1U}}) {
            const std::vector<DeviceInfo> devices = devicesWith(faults);
            QCOMPARE(selectDevices(devices, "BESTGPU").at(0).index, best);
            QCOMPARE(selectDevices(devices, "").at(0).index, best);
            QCOMPARE(selectDevices(devices, "SYSTEM:DEFAULT").at(0).index, 0U);
        }
    }

    void anIrisHasWavesOf16AndCountsSubSlices() {
        const DeviceInfo iris = devicesWith("gpu0=iris").at(0);
        QCOMPARE(iris.waveSize, 16U);
        QCOMPARE(iris.computeUnits, 6U);
        const Job job = quickJob("reduce", "wave", ElementType::I32, 5000);
        const LaunchPlan plan = planWorkload(job.builtIn(), iris);
        VERIFY_CONTAINS(plan.source, "#define WAVES_IN_SUB_GROUPS 1");
        VERIFY_CONTAINS(plan.source, "#define REQUIRES_WAVE_SIZE 1");
        // PoCL cannot keep the layer's promise, and the job still passes.
        VERIFY_NO_COMPLAINT(unlessStatus(runJobs(iris, {job}).at(0), Status::Passed));
    }

    void intelsCpuDriverGetsTheRealVectorsAndCache() {
        const DeviceInfo cpu = devicesWith("gpu0=intel-cpu").at(0);
        QCOMPARE(cpu.waveSize, 16U);
        QCOMPARE(cpu.cacheBytes, std::max(lastCacheBytes(), KiB));
    }

    void anIntegratedGpusBuffersCountAgainstTheHost() {
        const std::uint64_t memory = physicalMemoryBytes();
        const DeviceInfo iris = devicesWith(fmt::format("gpu0=iris|memory={0}|buffer={0}", memory)).at(0);
        const Result row = runJobs(iris, {quickJob("copy", "auto", ElementType::U8, memory * 2 / 5)}).at(0);
        VERIFY_NO_COMPLAINT(unlessStatus(row, Status::Unsupported));
        VERIFY_CONTAINS(row.message, "of host memory");
    }

    void aRadeonTakesGroupsAboveItsPreferredSize() {
        useFaultyDriver("gpu0=radeon");
        const Result row = rowOf("--case square --group 512");
        VERIFY_NO_COMPLAINT(unlessStatus(row, Status::Passed));
        QVERIFY(row.group() == Extent{512});
        VERIFY_CONTAINS(rowOf("--case square --group 2048").message, "limit of 1024");
    }

    void aRadeonsGridStaysBelow2To32() {
        const DeviceInfo radeon =
            devicesWith(fmt::format("gpu0=radeon|memory={0}|buffer={0}", 64 * GiB)).at(0);
        const Job large = quickJob("copy", "coalesced", ElementType::U8, 5 * GiB);
        QCOMPARE(planWorkload(large.builtIn(), radeon).dispatch.grid.x, (4 * GiB) - 256);
        const Result row = rowOf("--case copy --grid 2^32 --group 256");
        VERIFY_NO_COMPLAINT(unlessStatus(row, Status::Unsupported));
        VERIFY_CONTAINS(row.message, "GridX (4294967296) is above");
    }

    void aRadeonIsSelectedByItsCardOrItsInstructionSet() {
        const std::vector<DeviceInfo> devices = devicesWith("gpu0=radeon|name1=gfx1030:xnack-");
        for (const char* selector : {"radeon", "RX 6800", "gfx1030"}) {
            QCOMPARE(selectDevices(devices, selector).at(0).name, "AMD Radeon RX 6800 (gfx1030)");
        }
        const std::vector<DeviceInfo> ryzen = devicesWith("gpu0=radeon|name1=cpu-AMD Ryzen 7");
        QCOMPARE(selectDevices(ryzen, "amd").at(0).index, 1U);
        const std::string mesas = "AMD Radeon Graphics (gfx1103_r1, LLVM 15.0.7, DRM 3.54)";
        QCOMPARE(driversNameOf(mesas), mesas);
    }

    void resultsWithTheOldNameAreResumedAndCompared() {
        useFaultyDriver("gpu0=radeon");
        const QString work = "run --device all --case copy --size 100 --samples 6 --csv ";
        QCOMPARE(run(work + "old.csv").status, 0);
        QCOMPARE(run(work + "new.csv").status, 0);
        withoutCardName("old.csv");
        QCOMPARE(run(work + "old.csv --resume").status, 0);
        QCOMPARE(readResultsCsv(folder.path("old.csv")).size(), 2U);
        const std::string table = run("compare old.csv new.csv").output;
        QVERIFY2(table.find("only in") == std::string::npos && table.find("gfx1030") != std::string::npos,
                 table.c_str());
    }

    void twoCardsWithOneInstructionSetAreNotMixedUp() {
        useFaultyDriver("gpu0=radeon|gpu1=larger-radeon");
        const QString work = "run --case copy --size 100 --samples 6 ";
        QCOMPARE(run(work + "--device 1 --csv old.csv").status, 0);
        QCOMPARE(run(work + "--device all --csv new.csv").status, 0);
        const std::string table = run("compare old.csv new.csv").output;
        QVERIFY2(table.find("→") == std::string::npos && table.find("only in new") != std::string::npos,
                 table.c_str());
    }

    void aTuningBelongsToItsCardUnlessItHasTheOldName() {
        qputenv("XDG_CONFIG_HOME", folder.path("config").c_str());
        useFaultyDriver("gpu0=radeon|gpu1=larger-radeon");
        QCOMPARE(
            run("tune --device 0 --case copy --size 5000 --variant coalesced --group 64 --items 1 --keep")
                .status,
            0);
        QVERIFY(rowOf("--device 0 --case copy").tuning == TuningRole::Kept);
        QVERIFY(!rowOf("--device 1 --case copy").tuning);
        withoutCardName("config/KernelScope/tunings.json");
        QVERIFY(rowOf("--device 0 --case copy").tuning == TuningRole::Kept);
    }

    void aDriverThatNeverWakesFromTheGateRunsWithoutIt() {
        useFaultyDriver("gpu0=radeon|gate=stuck");
        const Result row = rowOf("--case copy");
        VERIFY_NO_COMPLAINT(unlessStatus(row, Status::Passed));
        QCOMPARE(row.clock, Clock::Device);
        VERIFY_CONTAINS(row.message, "may include waits for the host");
    }

    void whatAMaliHandsToItsCallbackIsShown() {
        useFaultyDriver("gpu0=mali");
        std::ignore = folder.write("own.cl", "#include \"elementwise/coalesced.cl\"");
        const Outcome outcome =
            run("run --case copy --variant coalesced --source own.cl --size 100 --samples 1");
        VERIFY_CONTAINS(outcome.output + outcome.errors, "through the callback");
    }
};

KERNELSCOPE_SUITE(VendorsTest)
#include "vendors_test.moc"
