#pragma once

#include "classroom/lesson.hpp"
#include "model/line_costs.hpp"

namespace kernelscope {

// What a lesson's run points at, in simulated costs or in a recorded program.

struct AccessFocus {
    const LineCost* line = nullptr;
    const AccessCost* access = nullptr;
};

/// The heaviest access that matches the run's focus. Without a focus, the most wasteful one. Empty if there
/// is none.
std::optional<AccessFocus> accessFocusOf(const LessonRun& run, const LineCosts& costs);

/// A group's local memory after one round of a reduction or a scan.
struct AdditionRound {
    std::vector<std::optional<double>> values;
    std::vector<LocalWrite> writes; ///< Without those that leave an element as it was.

    [[nodiscard]] std::size_t additions() const;
};

/// The rounds in which something was written. The first is usually the loading.
std::vector<AdditionRound> additionRoundsOf(const LineCosts& costs);

/// From the call for a program's second launch to the end of its last. The first launch is often slow.
TimeSpan steadySpanOf(const Recording& program);
std::uint64_t launchCountOf(const Recording& program);

} // namespace kernelscope
