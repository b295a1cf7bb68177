#pragma once

#include "model/device_info.hpp"

#include <CL/opencl.hpp>

#include <vector>

namespace kernelscope {

struct DiscoveredDevice {
    cl::Device handle;
    DeviceInfo info;
};

/// Asks every platform for its devices. One that fails adds a warning, and does not hide the others.
std::vector<DiscoveredDevice> discoverDevices(std::vector<std::string>& warnings);

} // namespace kernelscope
