// Runs on a CPU that claims to be NVIDIA's, beside a stand-in for NVML.

#include "formats/results_csv.hpp"
#include "support/cli_fixture.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class DisturbedGpuTest : public CliFixture {
    Q_OBJECT

    [[nodiscard]] Result measure(const QString& options = "--samples 3") const {
        std::ignore = run("run --device 0 --case copy --size 1000 --cache warm --csv row.csv " + options);
        return readResultsCsv(folder.path("row.csv")).at(0);
    }

    static bool knowsNothingOfTheGpu(const Result& row) {
        return row.status == Status::Passed && row.message.empty() && !row.clockMhz && !row.powerW &&
               !row.otherProcesses && !row.energyMj && row.throttling.empty();
    }

private slots:
    void init() {
        useFaultyDriver("nvidia=1");
        qputenv("LD_LIBRARY_PATH", NVML_FOLDER);
        for (const char* name :
             {"NVML_THROTTLE", "NVML_RECOVERS", "NVML_PROCESSES", "NVML_MIG", "NVML_REFUSES"}) {
            qunsetenv(name);
        }
    }

    void aQuietGpuIsNotedAndNotFlagged() {
        qputenv("NVML_THROTTLE", "3"); // It is idle, and its clock was set on purpose.
        const Result row = measure();
        QVERIFY(row.clockMhz == 1755U && row.powerW == 123.4 && !row.energyMj);
        // Only outside a container is process 2 the kernel's kthreadd.
        QFile second("/proc/2/comm");
        const bool seesAllProcesses = second.open(QIODevice::ReadOnly) && second.readAll() == "kthreadd\n";
        QCOMPARE(row.otherProcesses == 0U, seesAllProcesses);
        QCOMPARE(row.throttling + row.message, "");
    }

    void aContainerDoesNotClaimToHaveTheGpuToItself() {
        if (QProcess::execute("unshare", {"--map-root-user", "--pid", "--fork", "true"}) != 0) {
            QSKIP("this user may not make namespaces");
        }
        const QString inContainer = R"(--samples 3 --launcher "unshare --map-root-user --pid --fork")";
        const Result row = measure(inContainer);
        QVERIFY(row.clockMhz == 1755U && !row.otherProcesses);
        qputenv("NVML_PROCESSES", "2");
        QVERIFY(measure(inContainer).otherProcesses == 1U);
    }

    void anInstanceOfMigHasItsOwnProcessesAndItsCardsClock() {
        qputenv("NVML_MIG", "1");
        qputenv("NVML_PROCESSES", "2");
        const Result row = measure();
        QVERIFY(row.clockMhz == 1755U && row.otherProcesses == 1U);
    }

    void throttlingThatPassesIsMeasuredAgain() {
        qputenv("NVML_THROTTLE", "32");
        qputenv("NVML_RECOVERS", "4"); // Each try asks twice.
        QCOMPARE(measure().throttling, "");
        qputenv("NVML_RECOVERS", "5");
        QCOMPARE(measure().throttling, "heat");
    }

    void lastingThrottlingAndOtherProcessesFlagTheRowAndItsComparison() {
        qputenv("NVML_THROTTLE", "68");
        qputenv("NVML_PROCESSES", "3");
        const Result row = measure();
        VERIFY_STATUS(row, Status::Passed);
        QCOMPARE(row.message,
                 "the GPU was throttled (power cap, heat); 2 other processes were using the GPU");
        VERIFY_CONTAINS(run("compare row.csv row.csv").errors, "throttled or shared");
    }

    void aDurationGivesTheEnergyOfOneRun() {
        const Result row = measure("--duration 0.3");
        // Its power then comes from the energy counter, and no longer from the reading of 123.4 W.
        QVERIFY(row.energyMj > 0 && row.powerW > 0 && row.powerW != 123.4);
        QVERIFY(row.energyMj < 250 * 0.3 * 1e3 / 2); // more than two runs share the counter's growth
    }

    void withoutAnAnswerNothingChanges() {
        qputenv("NVML_THROTTLE", "4");
        for (const char* refusal : {"1", "2"}) {
            qputenv("NVML_REFUSES", refusal);
            QVERIFY(knowsNothingOfTheGpu(measure("--duration 0.01")));
        }
        qunsetenv("NVML_REFUSES");
        useSmallDevices(); // another vendor
        QVERIFY(knowsNothingOfTheGpu(measure()));
        useFaultyDriver("nvidia=1");
        qunsetenv("LD_LIBRARY_PATH");
        QVERIFY(knowsNothingOfTheGpu(measure()));
    }
};

KERNELSCOPE_SUITE(DisturbedGpuTest)
#include "disturbed_gpu_test.moc"
