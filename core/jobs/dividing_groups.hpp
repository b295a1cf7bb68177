#pragma once

#include "model/device_info.hpp"

namespace kernelscope {

/// The groups that are worth trying for a grid that must not grow, the smallest first. There is at least one.
std::vector<Extent> dividingGroups(const Extent& grid, const DeviceInfo& device);

} // namespace kernelscope
