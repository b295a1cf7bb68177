// Takes turns and reads the copy rate on a made-up machine, whose pace the test decides.

#include "measure/machine_watch.hpp"
#include "measure/runner.hpp"
#include "measure/sampling.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class PacedTrial : public Trial {
public:
    explicit PacedTrial(std::function<double()> pace) : pace_(std::move(pace)) {}

    [[nodiscard]] const LaunchPlan& plan() const override { return plan_; }
    std::optional<double> load(std::span<const ArrayView> /*inputs*/) override { return {}; }
    void fillWithGarbage(Garbage /*garbage*/) override {}
    void run() override {}
    [[nodiscard]] std::span<const std::byte> read(std::size_t /*buffer*/, std::uint64_t /*first*/,
                                                  std::uint64_t /*count*/) override {
        return {};
    }
    std::optional<double> time(CacheState /*cache*/,
                               std::span<const std::uint64_t> /*copyBackBytes*/) override {
        return pace_();
    }

private:
    std::function<double()> pace_;
    LaunchPlan plan_;
};

/// Copies `gbPerS` whenever it is asked, and builds nothing else.
class PacedBackend : public Backend {
public:
    double gbPerS = 100;

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    [[nodiscard]] bool usesHostClock() const override { return false; }
    std::unique_ptr<Trial> prepare(const Job& job, Result& /*row*/, RunObserver& /*observer*/) override {
        throw Unsupported("it does not build {}", job.builtIn().variant);
    }
    std::unique_ptr<Trial> prepareCopy(const Job& job, RunObserver& /*observer*/) override {
        return std::make_unique<PacedTrial>(
            [this, bytes = 2 * job.builtIn().problem.inputBytes()] { return real(bytes) / gbPerS / 1e3; });
    }

private:
    DeviceInfo info_ = describedGpu();
};

/// Builds any variant, which then takes the time that is listed under its name.
class TimetableBackend : public Backend {
public:
    explicit TimetableBackend(std::map<std::string, double> timesUs) : timesUs_(std::move(timesUs)) {}

    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    [[nodiscard]] bool usesHostClock() const override { return false; }
    std::unique_ptr<Trial> prepare(const Job& job, Result& /*row*/, RunObserver& /*observer*/) override {
        const double microseconds = timesUs_.at(job.builtIn().variant);
        return std::make_unique<PacedTrial>([microseconds] { return microseconds; });
    }

private:
    std::map<std::string, double> timesUs_;
    DeviceInfo info_ = describedGpu();
};

class PairedRunTest : public QObject {
    Q_OBJECT

    RunObserver nobody_;

private slots:
    void aMachineThatChangesItsPaceLeavesTheRatioAlone() {
        int calls = 0;
        const auto load = [&] { return 1 + (++calls / 14 % 3); };
        PacedTrial own([&] { return 10.0 * load(); });
        PacedTrial baseline([&] { return 15.0 * load(); });
        const PairedTimes pairedTimes = samplePairs({&own, &baseline}, {.samples = 40}, {}, {}, nobody_);
        QCOMPARE(pairedTimes.candidateUs.size(), 40U);
        QCOMPARE(pairedTimes.speedUp().value, 1.5);
    }

    void withAWarmCacheEachSideWarmsItUpAgain() {
        const Trial* latest = nullptr;
        PacedTrial own([&] { return std::exchange(latest, &own) == &own ? 1.0 : 9.0; });
        PacedTrial baseline([&] { return std::exchange(latest, &baseline) == &baseline ? 1.0 : 9.0; });
        const PairedTimes pairedTimes =
            samplePairs({&own, &baseline}, {.cache = CacheState::Warm, .samples = 4}, {}, {}, nobody_);
        QVERIFY(pairedTimes.candidateUs == std::vector(4, 1.0) &&
                pairedTimes.baselineUs == pairedTimes.candidateUs);
    }

    void theSideThatGoesFirstIsBuiltFirst() {
        Runner runner(std::make_unique<PacedBackend>());
        Job job = quickJob("reduce", "wave", ElementType::I32, 1);
        job.purpose = Purpose::PairedRun;
        Baseline baseline{.workload = quickJob("reduce", "unrolled", ElementType::I32, 1).workload};
        job.baseline = baseline;
        VERIFY_CONTAINS(runner.run(job).message, "does not build wave");
        baseline.goesFirst = true;
        job.baseline = baseline;
        VERIFY_CONTAINS(runner.run(job).message, "does not build unrolled");
    }

    void eachSideOfAPairedRunGetsItsOwnTimes_data() {
        QTest::addColumn<bool>("goesFirst");
        QTest::addColumn<bool>("isOnHost");
        QTest::addColumn<double>("baselineUs");
        QTest::newRow("the candidate goes first") << false << false << 40.0;
        QTest::newRow("the baseline goes first") << true << false << 40.0;
        QTest::newRow("the baseline is on the host") << false << true << 80.0;
    }

    // If the sides were swapped, every speed-up would be inverted.
    void eachSideOfAPairedRunGetsItsOwnTimes() {
        QFETCH(const bool, goesFirst);
        QFETCH(const bool, isOnHost);
        QFETCH(const double, baselineUs);
        const std::map<std::string, double> onDevice{{"wave", 10}, {"unrolled", 40}};
        const std::map<std::string, double> onHost{{"wave", 20}, {"unrolled", 80}};
        Runner runner(std::make_unique<TimetableBackend>(onDevice),
                      std::make_unique<TimetableBackend>(onHost));
        Job job = quickJob("reduce", "wave", ElementType::I32, 1);
        job.purpose = Purpose::PairedRun;
        job.method.samples = 4;
        job.baseline = Baseline{.workload = quickJob("reduce", "unrolled", ElementType::I32, 1).workload,
                                .isOnHost = isOnHost,
                                .goesFirst = goesFirst};
        const Result row = runner.run(job);
        QVERIFY2(row.pairedTimes, row.message.c_str());
        QCOMPARE(row.pairedTimes->candidateUs, std::vector(4, 10.0));
        QCOMPARE(row.pairedTimes->baselineUs, std::vector(4, baselineUs));
        QCOMPARE(row.pairedTimes->speedUp().value, baselineUs / 10);
    }

    void launchesThatTakeNoTimeHaveNoRatio() {
        PacedTrial instant([] { return 0.0; });
        VERIFY_CONTAINS(
            thrownBy<Unsupported>([&] { samplePairs({&instant, &instant}, {}, {}, {}, nobody_); }),
            "one tick");
    }

    void theShareOfTheCopyRateIsOfTheRateBesideTheSamples() {
        const Method method{.samples = 3, .readsCopyRate = true};
        const auto shareIfTheRateBecomes = [&](double gbPerS, std::uint64_t jobBytes) {
            PacedBackend backend;
            MachineWatch watch(backend);
            PacedTrial trial([&] { return backend.gbPerS = gbPerS, 1.0; });
            Result row;
            watch.makeRoomFor(method, jobBytes);
            watch.sample(trial, method, {}, 50'000, row, nobody_);
            return row;
        };
        const Result steady = shareIfTheRateBecomes(100, MiB);
        QCOMPARE(steady.percentOfCopy.value_or(0), 50.0);
        const Result unsteady = shareIfTheRateBecomes(25, MiB);
        QCOMPARE(unsteady.percentOfCopy.value_or(0), 100.0);
        QVERIFY(unsteady.unsteady.percentOfCopy && !steady.unsteady.percentOfCopy);
        // The copy's buffers must never be why a job runs out of memory.
        QVERIFY(!shareIfTheRateBecomes(100, describedGpu().memoryBytes / 2).percentOfCopy);
    }
};

KERNELSCOPE_SUITE(PairedRunTest)
#include "paired_run_test.moc"
