#pragma once

#include "measure/backend.hpp"
#include "measure/job_data.hpp"

namespace kernelscope {

/// The inputs and expected outputs of a user's workload, kept for as long as the following jobs can use them.
class UserData : public JobData {
public:
    /// Generates the inputs, and runs the reference kernel on `backend` unless its output is cached. Throws
    /// the same errors as running a job.
    void switchTo(const UserWorkload& workload, Backend& backend, RunObserver& observer);

    [[nodiscard]] std::vector<ArrayView> inputs() const override;
    void giveAnswer(std::byte poison, const Expect& expect) override;
    [[nodiscard]] bool checksAnything() const override;
    [[nodiscard]] std::vector<std::string> warnings() const override;
    [[nodiscard]] std::uint64_t bytesMoved(std::span<const std::uint64_t> /*answerBytes*/) const override {
        return workload_.bytes;
    }
    [[nodiscard]] std::optional<std::uint64_t> operations() const override { return workload_.flops; }

private:
    struct Generated {
        /// All that the values depend on: type, count, filling and seed.
        std::tuple<ElementType, std::uint64_t, Filling, std::uint64_t> recipe;
        std::shared_ptr<const HostArray> values;
    };

    /// All that the reference's answer depends on.
    struct ReferenceKey {
        std::string sourceLabel;
        std::string buildOptions;
        std::vector<UserArgument> arguments;
        std::vector<ArgumentArrays> arrays;
        std::uint64_t seed;
        UserLaunch launch;

        bool operator==(const ReferenceKey&) const = default;
    };

    /// The reference kernel's output, from one run with each poison byte. Elements that it leaves unwritten
    /// keep the poison, so the kernel under test must leave them unwritten too.
    struct ReferenceOutput {
        std::vector<HostArray> byPoison; ///< Has one entry if both runs gave the same output.
        std::uint64_t unwritten = 0;
    };

    void generateInputs();
    void consultReference(Backend& backend, RunObserver& observer);
    [[nodiscard]] std::vector<std::size_t> outputArguments() const;
    [[nodiscard]] const std::vector<UserArgument>& arguments() const { return workload_.program->arguments; }

    UserWorkload workload_;
    std::vector<Generated> generated_; ///< By argument.
    std::optional<ReferenceKey> referenceKey_;
    std::vector<ReferenceOutput> reference_; ///< By output.
};

} // namespace kernelscope
