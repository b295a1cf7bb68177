#pragma once

#include "backends/compute_device.hpp"

namespace kernelscope {

/// The devices of every API, in the order of their indices. `warnings` gets a line for each that is left out.
std::vector<std::unique_ptr<ComputeDevice>> devicesOfAllApis(std::vector<std::string>& warnings);

} // namespace kernelscope
