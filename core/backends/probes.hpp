#pragma once

// Each probe measures some of a device's limits, and stores them in `rates`.

#include "backends/device_timer.hpp"
#include "measure/observer.hpp"

namespace kernelscope {

/// The time of an empty launch, and the delay until a launch starts.
void probeLaunches(ComputeDevice& device, DeviceTimer& timer, DeviceRates& rates, RunObserver& observer);

/// The rates of uploading and downloading this many bytes, with ordinary host memory and with pinned.
void probeTransfers(ComputeDevice& device, std::uint64_t bytes, DeviceRates& rates, RunObserver& observer);

/// The peak rate of f32 arithmetic. Throws if the device's answer is wrong.
void probeArithmetic(ComputeDevice& device, DeviceTimer& timer, DeviceRates& rates, RunObserver& observer);

} // namespace kernelscope
