#pragma once

#include "classroom/conclusions.hpp"
#include "jobs/file/expression.hpp"

namespace kernelscope {

/// The value of a variable that the step has not measured. A conclusion that uses one is not shown.
inline constexpr double unknownValue = std::numeric_limits<double>::quiet_NaN();

/// Every variable that the step's conclusions may use, measured or not, such as `narrow_us`.
Variables variablesOf(const LessonStep& step, const StepOutcome& outcome);

} // namespace kernelscope
