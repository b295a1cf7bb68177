#pragma once

#include "model/device_info.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

// The checks that every plan must pass. Both throw Unsupported with the reason.

/// The device can run kernels at all, has this type, and takes what the user fixed of the dispatch.
void requireUsable(const DeviceInfo& device, ElementType type, const DispatchRequest& dispatch = {});

void requireMemory(const LaunchPlan& plan, const DeviceInfo& device);

} // namespace kernelscope
