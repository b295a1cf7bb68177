#pragma once

#include "model/line_costs.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

/// Picks the launches whose lines are to be costed. Launches with the same kernel, shape and arguments by
/// value are costed once, whatever their buffers, samplers and local memory, and the first counts the
/// repeats. Returns an entry for each step, which is empty for a step that clears memory or repeats an
/// earlier launch.
std::vector<std::optional<CostedLaunch>> distinctLaunches(const LaunchPlan& plan);

/// Adds the line costs of one launch to the job's `costs`, multiplied by the launch's repeats.
void addLaunch(LineCosts& costs, const CostedLaunch& launch, std::vector<LineCost> lines);

} // namespace kernelscope
