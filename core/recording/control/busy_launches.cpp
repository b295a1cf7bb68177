#include "recording/control/busy_launches.hpp"

namespace kernelscope {
namespace {

/// At most this many sets of launches are tuned.
constexpr std::size_t mostTuned = 8;
/// A set is worth tuning only if it takes this share of the time of all kernels.
constexpr double smallestShare = 0.02;

/// Sums up the launches by what an override can tell apart: the kernel, the grid, the device and the program.
/// An override makes the recorder change the launches that a LaunchFilter with these members picks.
std::vector<BusyLaunches> allLaunchesOf(const Recording& recording) {
    // There may be millions of launches, so they are first summed by numbers, which is quicker than by names.
    std::map<std::pair<std::uint32_t, std::uint32_t>, double> byShapeAndQueue;
    for (const Activity& activity : recording.activities) {
        if (activity.kind == ksr::Kind::Launch) {
            // A launch's `subject` is the index of its Shape: a kernel with one grid and one group.
            byShapeAndQueue[{activity.subject, activity.queue}] += activity.span().microseconds();
        }
    }
    // The kernel's name, the grid, the device, and the hashes of the source and of the build options.
    using FilterKey =
        std::tuple<std::string, std::array<std::uint64_t, 3>, std::string, std::uint32_t, std::uint32_t>;
    std::map<FilterKey, BusyLaunches> byFilter;
    for (const auto& [shapeAndQueue, microseconds] : byShapeAndQueue) {
        const Recording::Shape& shape = recording.shapes[shapeAndQueue.first];
        const Recording::Kernel& kernel = recording.kernels[shape.kernel];
        const std::string& device = recording.queues[shapeAndQueue.second].device;
        BusyLaunches& entry =
            byFilter[{kernel.name, shape.grid.axes(), device, kernel.sourceHash, kernel.optionsHash}];
        entry.launches = {kernel.name, shape.grid, device, kernel.sourceHash, kernel.optionsHash};
        entry.totalUs += microseconds;
        if (shape.group) {
            entry.group = shape.group;
        }
    }
    std::vector<BusyLaunches> all;
    for (const auto& [key, entry] : byFilter) {
        all.push_back(entry);
    }
    return all;
}

} // namespace

std::vector<BusyLaunches> busyLaunchesOf(const Recording& recording) {
    std::vector<BusyLaunches> all = allLaunchesOf(recording);
    double totalUs = 0;
    for (const BusyLaunches& each : all) {
        totalUs += each.totalUs;
    }
    std::erase_if(all, [&](const BusyLaunches& each) { return each.totalUs < smallestShare * totalUs; });
    std::ranges::sort(all, std::greater(), &BusyLaunches::totalUs);
    all.resize(std::min(all.size(), mostTuned));
    return all;
}

double timeOfLaunches(const Recording& recording, const LaunchFilter& launches) {
    double totalUs = 0;
    for (const BusyLaunches& each : allLaunchesOf(recording)) {
        const LaunchFilter& found = each.launches;
        const bool hasProgram = launches.sourceHash == 0 || (found.sourceHash == launches.sourceHash &&
                                                             found.optionsHash == launches.optionsHash);
        if (found.kernel == launches.kernel && (!launches.grid || found.grid == launches.grid) &&
            (launches.device.empty() || found.device == launches.device) && hasProgram) {
            totalUs += each.totalUs;
        }
    }
    return totalUs;
}

} // namespace kernelscope
