#pragma once

#include "model/device_info.hpp"

namespace kernelscope {

/// The work-group sizes that divide the grid exactly and are worth trying, the smallest first. They are for a
/// grid that must not be rounded up. There is at least one.
std::vector<Extent> dividingGroups(const Extent& grid, const DeviceInfo& device);

} // namespace kernelscope
