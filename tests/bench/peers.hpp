#pragma once

#include "measure/backend.hpp"
#include "opencl/device.hpp"

namespace kernelscope::bench {

// Each throws Unsupported for a job that its library has no algorithm for.

std::unique_ptr<Backend> boostComputeBackend(const Device& device);

/// On the CUDA device of the same name. Only where the benchmark was built with nvcc.
std::unique_ptr<Backend> cubBackend(const DeviceInfo& device);

/// In µs, by the clock that times CUB, and with the same cold cache.
std::vector<double> timeEmptyCudaLaunches(const DeviceInfo& device, std::size_t count);

} // namespace kernelscope::bench
