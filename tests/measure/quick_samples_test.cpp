// Samples that are quick because they skip work. A stand-in makes up the times, so no test depends on a
// clock.

#include "cases/catalogue.hpp"
#include "measure/case_data.hpp"
#include "measure/job_validation.hpp"
#include "measure/runner.hpp"
#include "plan/garbage.hpp"
#include "support/support.hpp"

using namespace kernelscope;
using namespace kernelscope::test;

namespace {

/// Copies its input. `launch` says how long each launch takes, and whether it writes the output.
class ScriptedCopy : public Trial {
public:
    struct Outcome {
        double microseconds;
        bool writes;
    };
    std::function<Outcome(bool hasNewInput)> launch;

    explicit ScriptedCopy(const Problem& problem) : plan_{.buffers = copyCase().outputs(problem)} {
        plan_.buffers.push_back({"input", PlannedBuffer::Role::Input, problem.type, problem.size});
        memory_.resize(guardedBytes(plan_.buffers.front()));
    }

    [[nodiscard]] const LaunchPlan& plan() const override { return plan_; }
    std::optional<double> load(std::span<const ArrayView> inputs) override {
        setInput(1, inputs.front());
        return std::nullopt;
    }
    void setInput(std::size_t /*buffer*/, ArrayView values) override {
        input_.assign(values.bytes.begin(), values.bytes.end());
        hasNewInput_ = true;
    }
    void fillWithGarbage(Garbage garbage) override {
        std::ranges::fill(memory_, garbageByte(garbage, plan_.buffers.front().type));
    }
    void run() override {
        latest_ = launch(std::exchange(hasNewInput_, false));
        if (latest_.writes) {
            std::ranges::copy(input_, memory_.begin() + guardBytes);
        }
    }
    std::span<const std::byte> read(std::size_t /*buffer*/, std::uint64_t first,
                                    std::uint64_t count) override {
        return std::span(memory_).subspan(first, count);
    }
    std::optional<double> time(CacheState /*cache*/, std::span<const std::uint64_t> /*bytes*/) override {
        fillWithGarbage(stateOfSamples.garbage);
        run();
        return latest_.microseconds;
    }
    [[nodiscard]] RunFacts lastRun() const override { return {latest_.microseconds}; }

private:
    LaunchPlan plan_;
    std::vector<std::byte> memory_;
    std::vector<std::byte> input_;
    bool hasNewInput_ = false;
    Outcome latest_{};
};

/// Its copy is right in the first launch, and writes nothing in any later one.
class RightOnceBackend : public Backend {
public:
    [[nodiscard]] const DeviceInfo& info() const override { return info_; }
    [[nodiscard]] bool usesHostClock() const override { return false; }
    std::unique_ptr<Trial> prepare(const Job& job, Result& /*row*/, RunObserver& /*observer*/) override {
        auto trial = std::make_unique<ScriptedCopy>(job.builtIn().problem);
        trial->launch = [](bool hasNewInput) { return ScriptedCopy::Outcome{3.0, hasNewInput}; };
        return trial;
    }

private:
    DeviceInfo info_ = describedGpu();
};

/// Validates as the Runner does, with four samples, and returns the fault.
std::string faultOfScript(const std::function<ScriptedCopy::Outcome(bool)>& launch) {
    const Problem problem{copyCase().name(), ElementType::U32, 64};
    CaseData data;
    data.switchTo(problem);
    ScriptedCopy trial(problem);
    trial.launch = launch;
    trial.load(data.inputs());
    RunObserver nobody;
    const DeviceInfo device = describedGpu();
    JobValidation validation(trial, data, device, nobody);

    std::optional<std::string> fault = validation.run(stateBeforeTiming).fault;
    std::vector<double> samples(4);
    std::ranges::generate(samples, [&] { return trial.time(CacheState::Cold, {}).value_or(0); });
    if (!fault) {
        fault = validation.judgeSamples({}, samples).fault;
    }
    if (!fault) {
        fault = validation.runAfterTiming().fault;
    }
    if (!fault) {
        fault = validation.detectAnswerCaching(summarise(samples).median);
    }
    return fault.value_or("");
}

} // namespace

class QuickSamplesTest : public QObject {
    Q_OBJECT

private slots:
    void anAnswerThatIsKeptWhileTheInputStaysIsAFault() {
        VERIFY_CONTAINS(faultOfScript([](bool hasNewInput) {
                            return ScriptedCopy::Outcome{hasNewInput ? 17'000.0 : 3.0, true};
                        }),
                        "keeps its answer");
    }

    void launchesThatAreSlowByChanceAreNoFault() {
        int launches = 0;
        // The runs with new inputs meet a busy machine, and so does the first that looks into them.
        QCOMPARE(faultOfScript([&](bool hasNewInput) {
                     return ScriptedCopy::Outcome{++launches < 9 && hasNewInput ? 17'000.0 : 3.0, true};
                 }),
                 "");
        QVERIFY(launches > 9);
    }

    void aQuickSampleIsValidatedEvenIfTheLastWasSlow() {
        int launches = 0;
        // It works in the first run and in the last sample.
        VERIFY_CONTAINS(faultOfScript([&](bool /*hasNewInput*/) {
                            const bool works = launches++ % 4 == 0;
                            return ScriptedCopy::Outcome{works ? 17'000.0 : 3.0, works};
                        }),
                        "never written");
        QCOMPARE(launches, 6);
    }

    void aBuiltInKernelIsValidatedAgainAfterItsSamples() {
        Runner runner(std::make_unique<RightOnceBackend>());
        const Result row = runner.run(quickJob("copy", "coalesced", ElementType::U32, 64));
        VERIFY_STATUS(row, Status::Mismatch);
        VERIFY_CONTAINS(row.message, "after the timed runs");
    }
};

KERNELSCOPE_SUITE(QuickSamplesTest)
#include "quick_samples_test.moc"
