#pragma once

#include "classroom/lesson.hpp"
#include "model/line_costs.hpp"

namespace kernelscope {

/// The access that a lesson shows, and its line. Both point into the LineCosts.
struct AccessFocus {
    const LineCost* line = nullptr;
    const AccessCost* access = nullptr;
};

/// Returns the most wasteful access, by rankOf(), among those that match the run's focus, which is a verb and
/// an array, such as "reads tile". A run without a focus matches every access. Empty if none matches.
std::optional<AccessFocus> accessFocusOf(const LessonRun& run, const LineCosts& costs);

} // namespace kernelscope
