#pragma once

#include "cases/built_in_case.hpp"
#include "measure/backend.hpp"

namespace kernelscope {

/// What the Runner needs to know of a workload: its inputs, its right answer and its cost.
class JobData {
public:
    virtual ~JobData() = default;

    /// One for each uploaded buffer of the plan, in order.
    [[nodiscard]] virtual std::vector<ArrayView> inputs() const = 0;

    /// The arrays that inputs() and giveAnswer() take their values from, if they last from job to job.
    [[nodiscard]] virtual std::vector<std::shared_ptr<const HostArray>> lastingArrays() const { return {}; }

    /// Called after each validated run, before giveAnswer().
    virtual void noticeWrites(Trial& /*trial*/) {}

    /// A fault that makes any comparison with the answer meaningless.
    [[nodiscard]] virtual std::optional<std::string> flawOfAnswer() const { return std::nullopt; }

    /// Passes the correct output to `expect` in pieces. `poison` is what the outputs held before the run.
    virtual void giveAnswer(std::byte poison, const Expect& expect) = 0;

    /// Whether agreeing with the answer shows that the kernel is right.
    [[nodiscard]] virtual bool checksAnything() const { return true; }

    /// The buffers that a function outside the worker must see, to judge them.
    [[nodiscard]] virtual std::vector<std::size_t> buffersToVerify() const { return {}; }

    /// Warnings about outputs that are not checked.
    [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }

    /// `answerBytes` holds the size of each output's right answer.
    [[nodiscard]] virtual std::uint64_t bytesMoved(std::span<const std::uint64_t> answerBytes) const = 0;
    [[nodiscard]] virtual std::optional<std::uint64_t> operations() const = 0;

    /// The time that the CPU reference took, if there is one.
    [[nodiscard]] virtual std::optional<double> referenceUs() const { return std::nullopt; }
};

} // namespace kernelscope
