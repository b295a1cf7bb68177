#include "recording/lanes.hpp"

#include "analysis/device_names.hpp"
#include "base/text.hpp"

namespace kernelscope {
namespace {

void indexLane(Lane& lane, const Recording& recording) {
    const auto startOf = [&](std::uint32_t index) { return lane.spanOf(recording.activities[index]).start; };
    if (!std::ranges::is_sorted(lane.activities, {}, startOf)) {
        std::ranges::sort(lane.activities, {}, startOf);
    }
    lane.latestEnds.reserve(lane.activities.size());
    lane.busyBefore.reserve(lane.activities.size());
    std::int64_t latest = 0;
    std::int64_t busy = 0;
    for (const std::uint32_t index : lane.activities) {
        const TimeSpan span = lane.spanOf(recording.activities[index]);
        busy += std::max<std::int64_t>(span.end - std::max(span.start, latest), 0);
        latest = std::max(latest, span.end);
        lane.latestEnds.push_back(latest);
        lane.busyBefore.push_back(busy);
    }
}

} // namespace

std::size_t Lane::firstFrom(std::int64_t time) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(latestEnds, time) - latestEnds.begin());
}

double Lane::busyShare(const Recording& recording, const TimeSpan& span) const {
    const auto busyUntil = [&](std::int64_t time) {
        const std::size_t next = firstFrom(time);
        if (next == activities.size()) {
            return busyBefore.back();
        }
        const std::int64_t start = spanOf(recording.activities[activities[next]]).start;
        return busyBefore[next] - (latestEnds[next] - std::max(time, start));
    };
    return static_cast<double>(busyUntil(span.end) - busyUntil(span.start)) /
           static_cast<double>(std::max<std::int64_t>(span.length(), 1));
}

std::vector<Lane> lanesOf(const Recording& recording) {
    std::vector<Lane> lanes;
    for (std::uint32_t owner = 0; const auto& [process, tid] : recording.threads) {
        const Recording::Process& facts = recording.processes[process];
        lanes.push_back(
            {fmt::format("{} {}", tid == facts.pid ? facts.name : "Thread", tid), process, false, owner++});
    }
    for (std::uint32_t owner = 0; const Recording::Queue& queue : recording.queues) {
        lanes.push_back({fmt::format("Queue {}, {}", owner + 1, shortDeviceName(queue.device)), queue.process,
                         true, owner});
        ++owner;
    }
    for (std::uint32_t index = 0; const Activity& activity : recording.activities) {
        lanes[activity.thread].activities.push_back(index);
        if (activity.isTimed) {
            lanes[recording.threads.size() + activity.queue].activities.push_back(index);
        }
        ++index;
    }
    std::erase_if(lanes, [](const Lane& lane) { return lane.activities.empty(); });
    std::ranges::sort(lanes, {},
                      [](const Lane& lane) { return std::tuple(lane.process, lane.isQueue, lane.owner); });
    for (Lane& lane : lanes) {
        indexLane(lane, recording);
    }
    return lanes;
}

} // namespace kernelscope
