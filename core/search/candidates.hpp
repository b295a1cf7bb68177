#pragma once

#include "runs/sweep.hpp"
#include "search/search_space.hpp"

#include <span>

namespace kernelscope {

/// Returns one search space for each problem on each device. For a built-in case, the sweep's lists are the
/// axes, an axis without a list gets values on both sides of the variant's default, and all variants are
/// searched unless some are given. For a job file, the axes are its parameters and the sweep's groups. Throws
/// InputError, also if `isExhaustive` and there are more than maxJobs candidates.
SearchSpaces searchSpacesOf(const Sweep& sweep, std::span<const DeviceInfo> devices,
                            bool isExhaustive = false);

} // namespace kernelscope
