#pragma once

#include "model/profile.hpp"

namespace kernelscope {

/// Fills in the registers of a build on NVIDIA's driver, which tells them only in its log. A program from the
/// driver's own cache comes without a log, so each log is kept in the user's cache folder.
Build withRegisters(Build build, const std::string& deviceAndDriver);

} // namespace kernelscope
