#pragma once

#include "measure/job_data.hpp"
#include "measure/rounding.hpp"
#include "measure/user_answers.hpp"

namespace kernelscope {

/// The inputs and expected outputs (the "answers") of a user's workload, cached for as long as the following
/// jobs can use them. InputSet::Timed is the job's own data, and the "other inputs" are further sets of
/// values with which the kernel is validated after the timing.
class UserData : public JobData {
public:
    /// Runs the reference kernel on `backend`, unless its output is cached. `plan` is the workload's. Throws
    /// the same errors as running a job.
    void switchTo(const UserWorkload& workload, const LaunchPlan& plan, Backend& backend,
                  RunObserver& observer);
    /// Prepares only the inputs, for a job that will not be validated.
    void switchInputsTo(const UserWorkload& workload);

    [[nodiscard]] std::vector<ArrayView> inputs() override { return inputs_.uploads(); }
    bool changeInputs(Trial& trial, InputSet from, InputSet set) override {
        return inputs_.change(trial, from, set);
    }
    bool giveUnseenInputs(Trial& trial, std::uint64_t number) override {
        return inputs_.giveUnseen(trial, number);
    }
    [[nodiscard]] std::vector<StartState> runsAfterTiming() const override;
    [[nodiscard]] std::vector<std::shared_ptr<const HostArray>> reusableArrays() const override;
    void detectWrittenInputs(Trial& trial) override;
    [[nodiscard]] std::optional<std::string> flawOfAnswer() const override { return answers_.flaw; }
    void giveAnswer(StartState state, const Expect& expect) override;
    [[nodiscard]] Leeway leewayOf(InputSet set) const override;
    bool allowForRounding(Trial& trial, StartState state, RunObserver& observer) override;
    [[nodiscard]] std::string addInputsToFault(const std::string& fault, InputSet set,
                                               const MismatchMap* map) override;
    [[nodiscard]] bool isConclusive() const override { return answers_.isConclusive(workload_); }
    [[nodiscard]] bool mustShowDependence() const override;
    [[nodiscard]] std::vector<std::size_t> buffersToVerify() const override;
    [[nodiscard]] std::vector<std::string> warnings() const override;
    [[nodiscard]] std::string mismatchHint() const override;
    [[nodiscard]] std::uint64_t bytesMoved(std::span<const std::uint64_t> /*answerBytes*/) const override {
        return workload_.bytes;
    }
    [[nodiscard]] std::optional<std::uint64_t> operations() const override { return workload_.flops; }

private:
    /// All that the answers depend on. They are reused for the next job if its key is equal.
    struct AnswerKey {
        std::string sourceLabel;
        std::string buildOptions;
        std::optional<Tolerance> tolerance;
        std::vector<UserBuffer> buffers;
        std::vector<BufferArrays> arrays;
        std::uint64_t seed;
        std::vector<InputSet> otherInputs;
        std::optional<ReferenceLaunch> reference;
        std::string answerSourceIdentity;
        bool hasVerifyFunction = false;
        bool usesUsualRelativeTolerance = false;

        bool operator==(const AnswerKey&) const = default;
    };

    [[nodiscard]] AnswerKey answerKey() const;
    [[nodiscard]] bool isWrittenInput(std::size_t buffer) const;

    UserWorkload workload_;
    UserInputs inputs_;
    /// By buffer: the number of elements that giveAnswer() passes at once. A piece holds whole structs.
    std::vector<std::uint64_t> pieceSizes_;
    std::optional<AnswerKey> answerKey_;
    UserAnswers answers_;
    /// How large the terms behind each output element are. The relative tolerance applies to an element's
    /// scale if that exceeds its expected value, so a sum whose terms cancel can pass.
    std::map<InputSet, RoundingScales> scales_;
    /// A kernel has raised the rounding scales and still failed. The scales serve for its message, and are
    /// then discarded, so that they cannot loosen the tolerance of the next job.
    bool hasScalesOfWrongKernel_ = false;
    std::optional<std::vector<std::size_t>> writtenInputs_; ///< Empty until the job has run once.
};

} // namespace kernelscope
