#pragma once

#include "model/job.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

/// Plans the job's variant; if that was an automatic choice, the fastest variant that takes the workload.
/// Whatever the job leaves automatic is chosen to suit the rest. Throws Unsupported with the reason.
LaunchPlan planWorkload(const BuiltInWorkload& workload, const DeviceInfo& device);

} // namespace kernelscope
