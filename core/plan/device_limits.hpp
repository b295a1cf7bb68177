#pragma once

#include "model/device_info.hpp"
#include "plan/launch_plan.hpp"

namespace kernelscope {

/// The number of bytes to write in order to evict a job's data from the device's caches.
std::uint64_t evictionBytes(const DeviceInfo& device);

// The conditions that every plan must meet. Both throw Unsupported with the reason.

/// The device must be able to run kernels, support `type`, and accept the launch settings that are given.
void requireUsable(const DeviceInfo& device, ElementType type, const DispatchSettings& dispatch = {});

/// Each buffer must fit with its guards, and all must fit together with the buffer that evicts the cache.
/// Guards are the margins around a buffer that catch stray writes; see guardBytes.
void requireMemory(const LaunchPlan& plan, const DeviceInfo& device);

} // namespace kernelscope
