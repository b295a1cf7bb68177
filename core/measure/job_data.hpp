#pragma once

#include "cases/built_in_case.hpp"

namespace kernelscope {

/// What the Runner needs to know of a workload: its inputs, its right answer and its cost.
class JobData {
public:
    virtual ~JobData() = default;

    /// One for each Input buffer of the plan, in order.
    [[nodiscard]] virtual std::vector<ArrayView> inputs() const = 0;

    /// Passes the correct output to `expect` in pieces. `poison` is what the outputs held before the run.
    virtual void giveAnswer(std::byte poison, const Expect& expect) = 0;

    /// Whether any output has something to be compared with.
    [[nodiscard]] virtual bool checksAnything() const { return true; }

    /// Warnings about outputs that are not checked.
    [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }

    /// `answerBytes` holds the size of each output's right answer.
    [[nodiscard]] virtual std::uint64_t bytesMoved(std::span<const std::uint64_t> answerBytes) const = 0;
    [[nodiscard]] virtual std::optional<std::uint64_t> operations() const = 0;

    /// The time that the CPU reference took, if there is one.
    [[nodiscard]] virtual std::optional<double> referenceUs() const { return std::nullopt; }
};

} // namespace kernelscope
