// Which launches become samples, and how they are prepared. A stand-in makes up the times.

#include "measure/runner.hpp"
#include "measure/sampling.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

class SamplingTest : public QObject {
    Q_OBJECT

    /// What a trial was asked to do when it was timed.
    struct Sample {
        std::string variant;
        bool startsFromGarbage = false;
        std::vector<std::uint64_t> copyBackBytes;
    };

    /// Adds each of its samples to a list.
    class ListingTrial : public Trial {
    public:
        std::function<std::optional<double>()> nextTimeUs = [] { return 1.0; };

        ListingTrial(std::string variant, std::vector<Sample>& samples)
            : variant_(std::move(variant)), samples_(samples) {}

        [[nodiscard]] const LaunchPlan& plan() const override { return plan_; }
        std::optional<double> load(std::span<const ArrayView> /*inputs*/) override { return {}; }
        void fillWithGarbage(Garbage /*garbage*/) override {}
        void refillGarbageBeforeEachSample(Garbage /*garbage*/) override { startsFromGarbage_ = true; }
        void run() override {}
        [[nodiscard]] std::span<const std::byte> read(std::size_t /*buffer*/, std::uint64_t /*first*/,
                                                      std::uint64_t /*count*/) override {
            return {};
        }
        std::optional<double> time(CacheState /*cache*/,
                                   std::span<const std::uint64_t> copyBackBytes) override {
            samples_.push_back({variant_, startsFromGarbage_, {copyBackBytes.begin(), copyBackBytes.end()}});
            return nextTimeUs();
        }

    private:
        std::string variant_;
        std::vector<Sample>& samples_;
        bool startsFromGarbage_ = false;
        LaunchPlan plan_;
    };

    class ListingBackend : public Backend {
    public:
        explicit ListingBackend(std::vector<Sample>& samples) : samples_(samples) {}

        [[nodiscard]] const DeviceInfo& info() const override { return info_; }
        [[nodiscard]] bool usesHostClock() const override { return false; }
        std::unique_ptr<Trial> prepare(const Job& job, Result& /*row*/, RunObserver& /*observer*/) override {
            return std::make_unique<ListingTrial>(job.builtIn().variant, samples_);
        }

    private:
        std::vector<Sample>& samples_;
        DeviceInfo info_ = describedGpu();
    };

    /// Returns every sample of a paired run of wave against unrolled, those of the warm-up included.
    /// `editedVariant` names the side that has a user's source, if any.
    static std::vector<Sample> samplesOfPairedRun(const std::string& editedVariant) {
        const auto jobOf = [&](const std::string& variant) {
            Job job = quickJob("reduce", variant, ElementType::I32, 1);
            if (variant == editedVariant) {
                job.builtIn().source = sourceOf("mine.cl", "");
            }
            return job;
        };
        Job job = jobOf("wave");
        job.purpose = Purpose::PairedRun;
        job.method = {.cache = CacheState::Cold, .samples = 4};
        job.baseline = Baseline{.workload = jobOf("unrolled").workload};
        std::vector<Sample> samples;
        Runner(std::make_unique<ListingBackend>(samples)).run(job);
        return samples;
    }

    RunObserver nobody_;

private slots:
    // Otherwise a machine that slows down steadily would always favour the same side.
    void eachSideGoesFirstInEveryOtherPair() {
        const std::vector<Sample> samples = samplesOfPairedRun("");
        QVERIFY(samples.size() >= 8);
        for (std::size_t first = 2; first < samples.size(); first += 2) {
            QVERIFY(samples[first].variant != samples[first - 2].variant);
            QVERIFY(samples[first].variant != samples.at(first + 1).variant);
        }
    }

    // A user's kernel could skip its work if it found the answer of the sample before.
    void bothSidesStartFromGarbageIfEitherIsAUsers() {
        for (const std::string editedVariant : {"wave", "unrolled", ""}) {
            const std::vector<Sample> samples = samplesOfPairedRun(editedVariant);
            QVERIFY(samples.size() >= 8);
            for (const Sample& sample : samples) {
                QCOMPARE(sample.startsFromGarbage, !editedVariant.empty());
            }
        }
    }

    void theAnswerIsCopiedBackOnlyIfTheMethodSaysSo() {
        const std::vector<std::uint64_t> answerBytes{400, 8};
        std::vector<Sample> samples;
        ListingTrial trial("wave", samples);
        takeSamples(trial, {.samples = 1, .copyBack = true}, answerBytes, nobody_);
        QCOMPARE(samples.back().copyBackBytes, answerBytes);
        takeSamples(trial, {.samples = 1, .copyBack = false}, answerBytes, nobody_);
        QVERIFY(samples.back().copyBackBytes.empty());
    }

    void samplesFromBeforeAChangeOfClockAreDiscarded() {
        std::vector<Sample> samples;
        ListingTrial trial("wave", samples);
        trial.nextTimeUs = [&]() -> std::optional<double> {
            if (samples.size() == 1) {
                // The first launch takes up the whole warm-up, so the second is the first sample.
                QTest::qSleep(static_cast<int>(2000 * warmUpSeconds));
            }
            if (samples.size() < 4) {
                return 1;
            }
            if (samples.size() == 4) {
                return std::nullopt;
            }
            return 7;
        };
        QCOMPARE(takeSamples(trial, {.samples = 4}, {}, nobody_).samplesUs, std::vector(4, 7.0));
    }

    void aCandidateIsHopelessAfterThreeSlowSamplesOrOneVerySlowOne() {
        const Method method{.hopelessAboveUs = 10};
        QVERIFY(!hasEnoughSamples(method, {39}, 0));
        QVERIFY(!hasEnoughSamples(method, {39, 39}, 0));
        QVERIFY(hasEnoughSamples(method, {41}, 0));
        QVERIFY(hasEnoughSamples(method, {11, 11, 11}, 0));
        QVERIFY(!hasEnoughSamples(method, {11, 9, 11}, 0));
    }
};

KERNELSCOPE_SUITE(SamplingTest)
#include "sampling_test.moc"
