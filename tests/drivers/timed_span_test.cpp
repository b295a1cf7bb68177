// What a sample's time covers, and what comes before it, in real workers. No test depends on how long
// anything takes.

#include "support/worker_runs.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class TimedSpanTest : public QObject {
    Q_OBJECT

    static constexpr std::uint64_t sampleCount = 20;

    Folder folder_;

    /// Times a kernel named transform. Returns what the worker asked of the driver, with a letter for each
    /// step: T launches that kernel, E launches another, such as the cache's eviction, and F is clFinish.
    [[nodiscard]] QString stepsOfTiming(CacheState cache, const std::string& faults) const {
        qputenv("KERNELSCOPE_FAULT_LOG", folder_.write("steps", "").c_str());
        useFaultyDriver(faults);
        Job job = quickJob("square", "coalesced", ElementType::I32, 1000);
        job.method = {.cache = cache, .samples = sampleCount};
        runJobs(listDevices().devices.at(0), {job});

        QString steps;
        for (const std::string& line : split(folder_.read("steps"), '\n')) {
            if (line == "launch transform") {
                steps += 'T';
            } else if (line.starts_with("launch ")) {
                steps += 'E';
            } else if (line == "finish") {
                steps += 'F';
            }
        }
        return steps;
    }

private slots:
    void onlyAColdSampleFollowsAnEviction() {
        const QString cold = stepsOfTiming(CacheState::Cold, "steps=1").remove('F');
        QVERIFY2(cold.contains(QString("ET").repeated(sampleCount)), qPrintable(cold));
        const QString warm = stepsOfTiming(CacheState::Warm, "steps=1").remove('F');
        QVERIFY2(warm.contains(QString("T").repeated(sampleCount)), qPrintable(warm));
    }

    void theHostsClockStartsOnlyAfterTheEviction() {
        const QString steps = stepsOfTiming(CacheState::Cold, "steps=1|clock=absent");
        QVERIFY2(steps.count("EFT") >= qsizetype{sampleCount}, qPrintable(steps));
    }

    void aSampleLastsFromItsFirstLaunchToTheEndOfItsLast() {
        useFaultyDriver("");
        const Job job = quickJob("reduce", "sequential", ElementType::I32, 100'000);
        const Result row = runJobs(listDevices().devices.at(0), {job}).at(0);
        VERIFY_STATUS(row, Status::Passed);
        const std::vector<Span>& launches = row.timing->launches;
        QVERIFY(launches.size() > 1);
        QCOMPARE(launches.front().startUs, 0.0);
        QCOMPARE(row.timing->samplesUs.at(0), launches.back().endUs());
    }
};

KERNELSCOPE_SUITE(TimedSpanTest)
#include "timed_span_test.moc"
