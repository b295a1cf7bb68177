#pragma once

#include "model/device_info.hpp"

#include <string_view>

namespace kernelscope {

/// Whether the device lists exactly this name among its extensions.
bool hasExtension(const DeviceInfo& device, std::string_view extension);

bool isAmdGpu(const DeviceInfo& device);

/// Sets the fields that follow from a device's extensions, its type and its version of OpenCL.
void deriveCapabilities(DeviceInfo& device);

} // namespace kernelscope
