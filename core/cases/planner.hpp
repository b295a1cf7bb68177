#pragma once

#include "model/job.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

/// Plans the workload's kept tuning, if it has one that can run. Otherwise plans its variant or, for `auto`,
/// the first of the case's preferred variants that can run it. Launch settings that are not given are chosen
/// to fit those that are. Throws Unsupported with the reason.
/// A kept tuning is the variant and launch settings that won an earlier search, and were saved.
LaunchPlan planWorkload(const BuiltInWorkload& workload, const DeviceInfo& device);

} // namespace kernelscope
