#pragma once

#include "model/device_info.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

/// The number of bytes to write in order to evict a job's data from the device's caches.
std::uint64_t evictionBytes(const DeviceInfo& device);

// The checks that every plan must pass. Both throw Unsupported with the reason.

/// Checks that the device can run kernels, supports `type`, and accepts the launch settings that are given.
void requireUsable(const DeviceInfo& device, ElementType type, const DispatchSettings& dispatch = {});

void requireMemory(const LaunchPlan& plan, const DeviceInfo& device);

} // namespace kernelscope
