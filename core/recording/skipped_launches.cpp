#include "recording/skipped_launches.hpp"

#include <ranges>

namespace kernelscope {
namespace {

/// The recorder samples the launches of each queue, kernel and size class by themselves.
using SeriesKey = std::tuple<std::uint32_t, std::uint32_t, std::uint32_t>;

/// Gives the skipped launches of one series the lengths of its timed ones.
class Series {
public:
    void addSkipped(Activity& launch) { waiting_.push_back(&launch); }

    /// The recorder chooses how many launches to skip before it knows the time of the next one. So that time
    /// is a fair stand-in for theirs.
    void addTimed(const Activity& launch) {
        // One that is far longer than any before it was probably held up, as by another process. If the
        // program has such launches, the next one counts.
        constexpr std::int64_t mostFactor = 4;
        const std::int64_t length = launch.work.length();
        if (!standIn_ || length <= mostFactor * longest_) {
            standIn_ = length;
        }
        longest_ = std::max(longest_, length);
        settle();
    }

    /// Gives the latest stand-in, if there is one, to the launches that have none.
    void settle() {
        if (!standIn_) {
            return;
        }
        for (Activity* launch : waiting_) {
            launch->work = {0, *standIn_};
            launch->isTimed = true;
        }
        waiting_.clear();
    }

private:
    std::vector<Activity*> waiting_;
    std::optional<std::int64_t> standIn_;
    std::int64_t longest_ = 0;
};

void copyLengths(Recording& recording) {
    std::map<SeriesKey, Series> allSeries;
    for (Activity& activity : recording.activities) {
        if (activity.kind != ksr::Kind::Launch || activity.isOutsideSample) {
            continue;
        }
        const Recording::Shape& shape = recording.shapes[activity.subject];
        Series& series = allSeries[{activity.queue, shape.kernel, ksr::sizeClassOf(shape.grid.volume())}];
        if (activity.isEstimated) {
            series.addSkipped(activity);
        } else if (activity.isTimed) {
            series.addTimed(activity);
        }
    }
    for (auto& [key, series] : allSeries) {
        series.settle();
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
    copyLengths(recording);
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
