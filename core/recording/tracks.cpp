#include "recording/tracks.hpp"

#include "analysis/device_names.hpp"
#include "base/text.hpp"

namespace kernelscope {
namespace {

/// Sorts the track's activities by their starts, and fills in `latestEnds` and `busyBefore`.
void indexTrack(Track& track, const Recording& recording) {
    const auto startOf = [&](std::uint32_t index) { return track.spanOf(recording.activities[index]).start; };
    if (!std::ranges::is_sorted(track.activities, {}, startOf)) {
        std::ranges::sort(track.activities, {}, startOf);
    }
    track.latestEnds.reserve(track.activities.size());
    track.busyBefore.reserve(track.activities.size());
    std::int64_t latest = 0;
    std::int64_t busy = 0;
    for (const std::uint32_t index : track.activities) {
        const TimeSpan span = track.spanOf(recording.activities[index]);
        // Activities may overlap, so only the part that lies beyond all earlier ones adds to the busy time.
        busy += std::max<std::int64_t>(span.end - std::max(span.start, latest), 0);
        latest = std::max(latest, span.end);
        track.latestEnds.push_back(latest);
        track.busyBefore.push_back(busy);
    }
}

} // namespace

std::size_t Track::firstFrom(std::int64_t time) const {
    return static_cast<std::size_t>(std::ranges::lower_bound(latestEnds, time) - latestEnds.begin());
}

double Track::busyShare(const Recording& recording, const TimeSpan& span) const {
    // The time that the activities cover from the beginning up to `time`.
    const auto busyUntil = [&](std::int64_t time) {
        const std::size_t next = firstFrom(time);
        if (next == activities.size()) {
            return busyBefore.back();
        }
        const std::int64_t start = spanOf(recording.activities[activities[next]]).start;
        // busyBefore[next] includes all of that activity, so take off the part of it that lies after `time`.
        return busyBefore[next] - (latestEnds[next] - std::max(time, start));
    };
    return static_cast<double>(busyUntil(span.end) - busyUntil(span.start)) /
           static_cast<double>(std::max<std::int64_t>(span.length(), 1));
}

std::vector<Track> tracksOf(const Recording& recording) {
    // Make a track for each thread and each queue, deal the activities out to them, and then sort them.
    std::vector<Track> tracks;
    for (std::uint32_t owner = 0; owner < recording.threads.size(); ++owner) {
        const Recording::Thread& thread = recording.threads[owner];
        const Recording::Process& process = recording.processes[thread.process];
        const bool isMainThread = thread.tid == process.pid;
        const std::string title = fmt::format("{} {}", isMainThread ? process.name : "Thread", thread.tid);
        tracks.push_back({.title = title, .process = thread.process, .isQueue = false, .owner = owner});
    }
    for (std::uint32_t owner = 0; owner < recording.queues.size(); ++owner) {
        const Recording::Queue& queue = recording.queues[owner];
        const std::string title = fmt::format("Queue {}, {}", owner + 1, shortDeviceName(queue.device));
        tracks.push_back({.title = title, .process = queue.process, .isQueue = true, .owner = owner});
    }
    std::uint32_t index = 0;
    for (const Activity& activity : recording.activities) {
        tracks[activity.thread].activities.push_back(index);
        if (activity.isTimed) {
            // A command whose time on the device is known is in its queue's track too. The queues' tracks
            // follow those of the threads.
            tracks[recording.threads.size() + activity.queue].activities.push_back(index);
        }
        ++index;
    }
    std::erase_if(tracks, [](const Track& track) { return track.activities.empty(); });
    std::ranges::sort(
        tracks, {}, [](const Track& track) { return std::tuple(track.process, track.isQueue, track.owner); });
    for (Track& track : tracks) {
        indexTrack(track, recording);
    }
    return tracks;
}

} // namespace kernelscope
