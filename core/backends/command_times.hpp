#pragma once

// Times the commands that cost a device time without being a kernel's work.

#include "backends/device_timer.hpp"
#include "measure/observer.hpp"

namespace kernelscope {

/// The time of an empty launch, and the delay until a launch starts.
DeviceRates launchTimesOf(ComputeDevice& device, DeviceTimer& timer, RunObserver& observer);

/// The rates of uploading and downloading this many bytes, with ordinary host memory and with pinned. Throws
/// DeviceFailure if the bytes do not come back unchanged.
DeviceRates transferRatesOf(ComputeDevice& device, std::uint64_t bytes, RunObserver& observer);

} // namespace kernelscope
