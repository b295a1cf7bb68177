#pragma once

#include "recording/control/overrides.hpp"

namespace kernelscope {

/// The launches of one kernel with one grid on one device, which one override can change.
struct BusyLaunches {
    LaunchFilter launches;
    std::optional<Extent> group; ///< Empty if the program left all of them to the driver.
    double totalUs = 0;
};

/// Returns the launches that take a noticeable share of the kernels' time, the busiest first.
std::vector<BusyLaunches> busyLaunchesOf(const Recording& recording);

/// The device's time for the launches that match.
double timeOfLaunches(const Recording& recording, const LaunchFilter& launches);

} // namespace kernelscope
