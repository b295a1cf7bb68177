#pragma once

#include "classroom/lesson.hpp"
#include "model/line_costs.hpp"

namespace kernelscope {

struct AccessFocus {
    const LineCost* line = nullptr;
    const AccessCost* access = nullptr;
};

/// The heaviest access that matches the run's focus. Without a focus, the most wasteful one. Empty if there
/// is none.
std::optional<AccessFocus> accessFocusOf(const LessonRun& run, const LineCosts& costs);

} // namespace kernelscope
