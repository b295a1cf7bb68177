#include "recording/control/busy_launches.hpp"

namespace kernelscope {
namespace {

constexpr std::size_t mostTuned = 8;
constexpr double smallestShare = 0.02;

std::vector<BusyLaunches> allLaunchesOf(const Recording& recording) {
    std::map<std::pair<std::uint32_t, std::uint32_t>, double> byShapeAndQueue;
    for (const Activity& activity : recording.activities) {
        if (activity.kind == ksr::Kind::Launch) {
            byShapeAndQueue[{activity.subject, activity.queue}] += activity.span().microseconds();
        }
    }
    std::map<std::tuple<std::string, std::array<std::uint64_t, 3>, std::string, std::uint32_t, std::uint32_t>,
             BusyLaunches>
        byFilter;
    for (const auto& [key, time] : byShapeAndQueue) {
        const Recording::Shape& shape = recording.shapes[key.first];
        const Recording::Kernel& kernel = recording.kernels[shape.kernel];
        const std::string& device = recording.queues[key.second].device;
        BusyLaunches& entry =
            byFilter[{kernel.name, shape.grid.axes(), device, kernel.sourceHash, kernel.optionsHash}];
        entry = {LaunchFilter{kernel.name, shape.grid, device, kernel.sourceHash, kernel.optionsHash},
                 shape.group ? shape.group : entry.group, entry.totalUs + time};
    }
    std::vector<BusyLaunches> all;
    std::ranges::transform(byFilter, std::back_inserter(all), [](const auto& entry) { return entry.second; });
    return all;
}

} // namespace

std::vector<BusyLaunches> busyLaunchesOf(const Recording& recording) {
    std::vector<BusyLaunches> all = allLaunchesOf(recording);
    double totalUs = 0;
    std::ranges::for_each(all, [&](const BusyLaunches& each) { totalUs += each.totalUs; });
    std::erase_if(all, [&](const BusyLaunches& each) { return each.totalUs < smallestShare * totalUs; });
    std::ranges::sort(all, std::greater(), &BusyLaunches::totalUs);
    all.resize(std::min(all.size(), mostTuned));
    return all;
}

double timeOfLaunches(const Recording& recording, const LaunchFilter& launches) {
    double totalUs = 0;
    for (BusyLaunches& each : allLaunchesOf(recording)) {
        // A program from a binary cache has no source.
        each.launches.sourceHash =
            each.launches.sourceHash == 0 ? launches.sourceHash : each.launches.sourceHash;
        totalUs += each.launches == launches ? each.totalUs : 0;
    }
    return totalUs;
}

} // namespace kernelscope
