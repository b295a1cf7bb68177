#pragma once

#include "model/profile.hpp"

namespace kernelscope {

/// Fills in the kernels' register counts, which NVIDIA's driver reports only in the build log. The log is
/// empty when the program comes from the driver's cache, so logs are saved in the user's cache folder.
Build withRegisters(Build build, const std::string& deviceAndDriver);

} // namespace kernelscope
