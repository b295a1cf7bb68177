#pragma once

#include "measure/evidence.hpp"
#include "measure/job_data.hpp"

namespace kernelscope {

/// The inputs and expected outputs of a user's workload, kept for as long as the following jobs can use them.
class UserData : public JobData {
public:
    /// Generates the inputs, and runs the reference kernel on `backend` unless its output is cached. Throws
    /// the same errors as running a job.
    void switchTo(const UserWorkload& workload, Backend& backend, RunObserver& observer);
    /// The first half of that, for a job that will not be validated.
    void switchInputsTo(const UserWorkload& workload);

    [[nodiscard]] std::vector<ArrayView> inputs() const override;
    [[nodiscard]] std::vector<std::shared_ptr<const HostArray>> lastingArrays() const override;
    void noticeWrites(Trial& trial) override;
    [[nodiscard]] std::optional<std::string> flawOfAnswer() const override { return flaw_; }
    void giveAnswer(std::byte poison, const Expect& expect) override;
    [[nodiscard]] bool checksAnything() const override;
    [[nodiscard]] std::vector<std::size_t> buffersToVerify() const override;
    [[nodiscard]] std::vector<std::string> warnings() const override;
    [[nodiscard]] std::uint64_t bytesMoved(std::span<const std::uint64_t> /*answerBytes*/) const override {
        return workload_.bytes;
    }
    [[nodiscard]] std::optional<std::uint64_t> operations() const override { return workload_.flops; }

private:
    struct Generated {
        /// All that the values depend on.
        std::tuple<ElementType, std::uint64_t, std::optional<Filling>, std::optional<ImageFormat>,
                   std::uint64_t>
            recipe;
        std::shared_ptr<const HostArray> values;
    };

    /// All that the answers depend on.
    struct AnswerKey {
        std::string sourceLabel;
        std::string buildOptions;
        std::optional<Tolerance> tolerance;
        std::vector<UserBuffer> buffers;
        std::vector<BufferArrays> arrays;
        std::uint64_t seed;
        std::optional<ReferenceLaunch> reference;

        bool operator==(const AnswerKey&) const = default;
    };

    /// What one buffer must hold. Elements that a reference kernel leaves unwritten keep the poison, so the
    /// kernel under test must leave them unwritten too.
    struct Answer {
        std::vector<std::shared_ptr<const HostArray>> byPoison; ///< Empty if nothing says what is right.
        Evidence evidence;
        bool isFromKernel = false;
    };

    [[nodiscard]] AnswerKey answerKey() const;
    void findAnswers(Backend& backend, RunObserver& observer);
    [[nodiscard]] std::optional<ArrayView> filled(std::size_t buffer) const;
    [[nodiscard]] bool isWrittenInput(std::size_t buffer) const;
    [[nodiscard]] bool hasTooSmallAGrid(const Answer& answer) const;
    [[nodiscard]] bool isItsOwnReference() const;
    void addWarnings(std::size_t buffer, std::vector<std::string>& warnings) const;

    UserWorkload workload_;
    std::vector<Generated> generated_; ///< By buffer.
    std::optional<AnswerKey> answerKey_;
    std::vector<Answer> answers_; ///< By buffer.
    std::optional<std::string> flaw_;
    std::optional<std::vector<std::size_t>> writtenInputs_; ///< Empty until the job has run once.
};

} // namespace kernelscope
