#pragma once

#include "plan/launch_plan.hpp"

namespace kernelscope {

/// Prepares the plan of a built-in variant for a user's source: it gives the input guards, and finds out
/// whether the input's values steer the kernels.
void watchInputOfEditedKernel(LaunchPlan& plan);

} // namespace kernelscope
