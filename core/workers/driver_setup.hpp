#pragma once

#include "model/device_info.hpp"

#include <span>

namespace kernelscope {

// How a machine's OpenCL drivers are set up. None of these loads one.

/// The .icd files from which the OpenCL loader learns of the drivers.
std::vector<std::string> registeredDrivers();

/// Hides these of them from the loader. It must come before the first call to OpenCL.
void skipDrivers(const std::vector<std::string>& skipped);

/// Why a GPU may be missing from `found`, each with its remedy. `root` goes before the system's paths.
std::vector<std::string> hintsAtMissingDevices(std::span<const DeviceInfo> found,
                                               const std::vector<std::string>& registered,
                                               const std::string& root = "");

} // namespace kernelscope
