#pragma once

#include "model/line_costs.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

/// Launches that differ only in their buffers are costed once. Returns an entry for each step, which is empty
/// for a step that clears memory or repeats an earlier launch.
std::vector<std::optional<CostedLaunch>> distinctLaunches(const LaunchPlan& plan);

/// Adds the lines of one launch to the job's, once for each of its repeats.
void addLaunch(LineCosts& costs, const CostedLaunch& launch, std::vector<LineCost> lines);

} // namespace kernelscope
