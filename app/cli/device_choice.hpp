#pragma once

#include "runs/run_options.hpp"

namespace kernelscope {

/// The devices of the machines that the options name. It prints what is waited for and what had to be left
/// out. Throws NoDeviceError if no machine answers.
std::vector<DeviceInfo> findDevices(const RunOptions& options);

/// Those of them that the options select. The other machines are released.
std::vector<DeviceInfo> chooseDevices(const RunOptions& options);

} // namespace kernelscope
