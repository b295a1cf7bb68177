#pragma once

#include "model/result.hpp"

namespace kernelscope {

/// Drops what drivers add to a device's name. "pthread-skylake-Intel(R) Xeon(R) CPU @ 2.10GHz" becomes "Intel
/// Xeon", and "NVIDIA H100 80GB HBM3" becomes "NVIDIA H100". Two devices can get the same short name.
std::string shortDeviceName(const std::string& name);

/// The host in the rows and summaries that come with KernelScope.
inline constexpr auto recordedHost = "recording";

/// The short name, and " (recording)" for a device of `recordedHost`.
std::string deviceTitle(const std::string& name, const std::string& host);
/// The same with the whole name.
std::string fullDeviceTitle(const std::string& name, const std::string& host);

/// A text that is equal for all rows and summaries of one device, whatever their run and driver.
std::string deviceKeyOf(const Result& row);
std::string deviceKeyOf(const RunRecord& summary);
std::string deviceKeyOf(const DeviceInfo& device);

} // namespace kernelscope
