#pragma once

#include "backends/opencl_trial.hpp"

namespace kernelscope {

// Each measures some of a device's limits, and stores them in `rates`.

void probeLaunches(OpenclBench& bench, DeviceRates& rates, RunObserver& observer);
void probeTransfers(OpenclBench& bench, std::uint64_t bytes, DeviceRates& rates, RunObserver& observer);
/// Throws if the device's answer is wrong.
void probeArithmetic(OpenclBench& bench, DeviceRates& rates, RunObserver& observer);

} // namespace kernelscope
