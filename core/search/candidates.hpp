#pragma once

#include "runs/sweep.hpp"
#include "search/search_space.hpp"

#include <span>

namespace kernelscope {

/// One space for each problem of the sweep on each device. The sweep's lists are the axes; where it has none,
/// the axis reaches to either side of the variant's own shape. Without a variant, all take part.
/// Throws InputError.
std::vector<SearchSpace> searchSpacesOf(const Sweep& sweep, std::span<const DeviceInfo> devices);

} // namespace kernelscope
