#pragma once

#include "recording/control/overrides.hpp"

namespace kernelscope {

/// The launches of one kernel with one grid on one device, which one override can change.
struct BusyLaunches {
    LaunchFilter launches;
    /// The work-group size. Empty if the program always left it to the driver. If the launches had several
    /// sizes, it is one of those.
    std::optional<Extent> group;
    double totalUs = 0;
};

/// Returns the few sets of launches that are worth tuning, since each takes a noticeable share of the
/// kernels' time. The busiest comes first.
std::vector<BusyLaunches> busyLaunchesOf(const Recording& recording);

/// The device's time in microseconds for the launches that `launches` picks.
double timeOfLaunches(const Recording& recording, const LaunchFilter& launches);

} // namespace kernelscope
