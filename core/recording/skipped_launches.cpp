#include "recording/skipped_launches.hpp"

#include <ranges>

namespace kernelscope {
namespace {

/// The recorder samples the launches of each queue, kernel and size class by themselves.
using SeriesKey = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;

/// Gives each skipped launch that has no length yet that of the nearest timed launch of its series, among
/// those that come before it in `activities`.
void copyLengths(const Recording& recording, auto&& activities) {
    std::map<SeriesKey, std::int64_t> nearest;
    for (Activity& activity : activities) {
        if (activity.kind != ksr::Kind::Launch) {
            continue;
        }
        const Recording::Shape& shape = recording.shapes[activity.subject];
        const SeriesKey series{activity.queue, shape.kernel, ksr::sizeClassOf(shape.grid.volume())};
        if (activity.isTimed && !activity.isEstimated) {
            nearest[series] = activity.work.length();
        } else if (activity.isEstimated && !activity.isTimed && nearest.contains(series)) {
            activity.work = {0, nearest.at(series)};
            activity.isTimed = true;
        }
    }
}

/// A timed launch may have been held up, as by another process. The launches that it stands in for cannot all
/// have taken that long, since they had to fit between the timed commands around them.
void shortenToFit(Recording& recording) {
    // Timing adds to a tiny launch's time, so the right estimates can be somewhat longer than the room.
    constexpr double mostFill = 2;
    struct Run {
        std::int64_t previousEnd = 0; ///< Of the queue's latest timed command.
        std::vector<Activity*> launches;
    };
    std::vector<Run> runs(recording.queues.size());
    for (Activity& activity : recording.activities) {
        if (!activity.isTimed) {
            continue;
        }
        auto& [previousEnd, launches] = runs[activity.queue];
        if (activity.isEstimated) {
            launches.push_back(&activity);
            continue;
        }
        double totalNs = 0;
        for (const Activity* launch : launches) {
            totalNs += static_cast<double>(launch->work.length());
        }
        const double roomNs = mostFill * static_cast<double>(activity.work.start - previousEnd);
        if (roomNs > 0 && totalNs > roomNs) {
            for (Activity* launch : launches) {
                launch->work.end =
                    static_cast<std::int64_t>(static_cast<double>(launch->work.length()) * roomNs / totalNs);
            }
        }
        launches.clear();
        previousEnd = activity.work.end;
    }
}

void moveTo(TimeSpan& span, std::int64_t start) {
    span = {start, start + span.length()};
}

/// Starts each estimated launch as soon as its call and the command before it have ended. If it then runs
/// into the command after it, it moves back, but never to before its call.
void placeBetweenNeighbours(Recording& recording) {
    constexpr std::int64_t latestStart = 1LL << 60U; // only guards against overflow, in a damaged file
    std::vector<std::int64_t> previousEnd(recording.queues.size());
    for (Activity& activity : recording.activities) {
        if (!activity.isTimed) {
            continue;
        }
        if (activity.isEstimated) {
            moveTo(activity.work,
                   std::min(std::max(activity.call.end, previousEnd[activity.queue]), latestStart));
        }
        previousEnd[activity.queue] = activity.work.end;
    }
    std::vector<std::int64_t> nextStart(recording.queues.size(), recording.wallNs);
    for (Activity& activity : recording.activities | std::views::reverse) {
        if (!activity.isTimed) {
            continue;
        }
        if (activity.isEstimated && activity.work.end > nextStart[activity.queue]) {
            moveTo(activity.work,
                   std::max(nextStart[activity.queue] - activity.work.length(), activity.call.start));
        }
        nextStart[activity.queue] = activity.work.start;
    }
}

} // namespace

std::size_t estimateSkippedLaunches(Recording& recording) {
    if (std::ranges::none_of(recording.activities, &Activity::isEstimated)) {
        return 0;
    }
    // The recorder chooses how many launches to skip before it knows the time of the next one. So that time
    // is a fair stand-in for theirs. Only those at the end of a series go by the launch before them.
    copyLengths(recording, recording.activities | std::views::reverse);
    copyLengths(recording, recording.activities);
    shortenToFit(recording);
    placeBetweenNeighbours(recording);

    std::size_t untimed = 0;
    for (Activity& activity : recording.activities) {
        if (activity.isEstimated && !activity.isTimed) {
            activity.isEstimated = false;
            ++untimed;
        }
    }
    return untimed;
}

} // namespace kernelscope
