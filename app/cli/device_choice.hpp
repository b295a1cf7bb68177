#pragma once

#include "runs/run_options.hpp"

namespace kernelscope {

/// Lists the devices of the machines that the options name. Progress and warnings go to standard error.
/// Throws NoDeviceError if no machine answers, and Error if Ctrl-C ends the wait for a launcher.
std::vector<DeviceInfo> findDevices(const RunOptions& options);
/// Like findDevices(), for this machine alone.
std::vector<DeviceInfo> findLocalDevices();

/// Returns the devices that the options select, and releases the machines that have none of them.
std::vector<DeviceInfo> chooseDevices(const RunOptions& options);

} // namespace kernelscope
