#pragma once

#include "jobs/user_plan.hpp"
#include "measure/backend.hpp"
#include "measure/case_data.hpp"

namespace kernelscope {

/// A job file's inputs and expected outputs, kept for as long as the following jobs can use them.
class UserData : public Answer {
public:
    void switchTo(const Job& job);
    /// Runs the reference kernel, unless its answer is at hand. Throws as a job does.
    void consultReference(Backend& backend, RunObserver& observer);

    [[nodiscard]] std::vector<ArrayView> inputs() const;
    void give(std::byte poison, const Expect& expect) override;

    /// Whether any output has something to be compared with.
    [[nodiscard]] bool checksAnything() const;
    /// What is not compared.
    [[nodiscard]] std::vector<std::string> warnings() const;

private:
    struct Generated {
        std::string recipe;
        std::shared_ptr<const HostArray> values;
    };

    /// A reference's output after each of the two poisons. Where it writes nothing, neither may the kernel.
    struct ReferenceOutput {
        std::vector<HostArray> byPoison; ///< One, if both are the same.
        std::uint64_t unwritten = 0;
    };

    [[nodiscard]] std::vector<std::size_t> outputArguments() const;

    Job job_;
    JobShape shape_;
    std::vector<Generated> generated_; ///< By argument.
    std::string referenceKey_;
    std::vector<std::shared_ptr<const HostArray>> referenceArrays_; ///< The files that it ran on.
    std::vector<ReferenceOutput> reference_;                        ///< By output.
};

} // namespace kernelscope
