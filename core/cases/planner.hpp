#pragma once

#include "model/job.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

/// Plans the job's variant; if that was an automatic choice, the fastest variant that takes the job.
/// Whatever the job leaves automatic is chosen to suit the rest. Throws Unsupported with the reason.
LaunchPlan planJob(const Job& job, const DeviceInfo& device);

} // namespace kernelscope
