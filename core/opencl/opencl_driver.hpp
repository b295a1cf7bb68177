#pragma once

// All that the worker knows of OpenCL. This header includes none of OpenCL's own.

#include "backends/compute_device.hpp"

namespace kernelscope {

/// OpenCL's ApiDriver: the devices of every platform.
std::vector<std::unique_ptr<ComputeDevice>> openclDevices(std::uint64_t firstIndex,
                                                          std::vector<std::string>& warnings);

} // namespace kernelscope
