#pragma once

#include "model/device_info.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

/// The plan's buffers are the outputs, followed by one input for each argument that the host fills. Both are
/// in the order of the arguments. Throws Unsupported.
LaunchPlan planWorkload(const UserWorkload& workload, const DeviceInfo& device);

} // namespace kernelscope
