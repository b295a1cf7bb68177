#pragma once

#include "model/custom_source.hpp"
#include "model/device_info.hpp"

namespace kernelscope {

/// Whether a kernel could tell which group size it runs with: through local memory, barriers, local ids and
/// the like. If in doubt, the answer is yes.
bool mayObserveItsGroup(const CustomSource& whole, std::string_view options, std::string_view kernel);

/// The groups that are worth trying for a grid that must not grow, the smallest first. There is at least one.
std::vector<Extent> dividingGroups(const Extent& grid, const DeviceInfo& device);

} // namespace kernelscope
