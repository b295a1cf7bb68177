#pragma once

#include "model/profile.hpp"

namespace kernelscope {

/// Fills in the kernels' register counts, which NVIDIA's driver reports only in the build log. That log is
/// empty when the program comes from the driver's cache. This function therefore saves each log in the user's
/// cache folder, and reads it back in place of an empty one.
Build withRegisters(Build build, const std::string& deviceAndDriver);

} // namespace kernelscope
