#pragma once

#include "runs/sweep.hpp"
#include "search/search_space.hpp"

#include <span>

namespace kernelscope {

/// Returns one search space for each problem on each device. The sweep's lists are the axes. An axis without
/// a list gets values on both sides of the variant's default. If no variant is given, all are searched.
/// An exhaustive search has a limit on its candidates. Throws InputError.
SearchSpaces searchSpacesOf(const Sweep& sweep, std::span<const DeviceInfo> devices,
                            bool isExhaustive = false);

} // namespace kernelscope
