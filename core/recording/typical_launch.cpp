#include "recording/typical_launch.hpp"

#include "model/statistics.hpp"

namespace kernelscope {
namespace {

/// Counts the launches that were called no later than `launch`, which includes itself, and that have its
/// kernel's name. With `needsSameGrid`, they must have its grid too.
std::uint64_t countUpTo(const Recording& recording, const Activity& launch, bool needsSameGrid) {
    std::vector<bool> shapeCounts;
    for (const Recording::Shape& shape : recording.shapes) {
        shapeCounts.push_back(recording.kernels[shape.kernel].name == recording.kernelOf(launch).name &&
                              (!needsSameGrid || shape.grid == recording.shapes[launch.subject].grid));
    }
    return static_cast<std::uint64_t>(std::ranges::count_if(recording.activities, [&](const Activity& each) {
        return each.kind == ksr::Kind::Launch && each.call.start <= launch.call.start &&
               shapeCounts[each.subject];
    }));
}

} // namespace

std::optional<TypicalLaunch> typicalLaunchOf(const Recording& recording,
                                             const std::function<bool(const Activity&)>& isWanted) {
    struct ShapeUse {
        double totalUs = 0;
        std::vector<std::size_t> launches; ///< Indexes into the activities.
    };
    std::map<std::uint32_t, ShapeUse> byShape;
    for (std::size_t index = 0; index < recording.activities.size(); ++index) {
        const Activity& activity = recording.activities[index];
        if (activity.kind == ksr::Kind::Launch && isWanted(activity)) {
            byShape[activity.subject].totalUs += activity.span().microseconds();
            byShape[activity.subject].launches.push_back(index);
        }
    }
    if (byShape.empty()) {
        return std::nullopt;
    }
    // Without any times, the shape with the most launches is the busiest.
    const ShapeUse& busiest = std::ranges::max_element(byShape, {}, [](const auto& entry) {
                                  return std::pair(entry.second.totalUs, entry.second.launches.size());
                              })->second;
    const auto timeOf = [&](std::size_t index) { return recording.activities[index].span().microseconds(); };
    std::vector<double> timesUs;
    std::ranges::transform(busiest.launches, std::back_inserter(timesUs), timeOf);
    const double medianUs = summarise(std::move(timesUs)).median;

    // The slack keeps noise from deciding. The launch just above the median always lies within it.
    constexpr double mostFactor = 3;
    constexpr double slackUs = 50;
    const std::size_t chosen = *std::ranges::find_if(busiest.launches, [&](std::size_t index) {
        return timeOf(index) <= (medianUs * mostFactor) + slackUs && timeOf(index) >= medianUs / mostFactor;
    });
    const Activity& launch = recording.activities[chosen];
    return TypicalLaunch{chosen, numberOfLaunch(recording, launch),
                         countUpTo(recording, launch, /*needsSameGrid=*/true)};
}

std::uint64_t numberOfLaunch(const Recording& recording, const Activity& launch) {
    return countUpTo(recording, launch, /*needsSameGrid=*/false);
}

} // namespace kernelscope
