#pragma once

#include "recording/recording.hpp"

namespace kernelscope {

/// One row of a timeline: the calls of a thread, or the work of a queue. Questions about a span of time take
/// a binary search, so drawing a track takes the same time for a million launches as for a thousand.
struct Track {
    std::string title;
    std::uint32_t process = 0;
    bool isQueue = false;
    std::uint32_t owner = 0; ///< The index of the thread or the queue in the recording.

    // These three have an entry for each activity, in the order of their starts.
    std::vector<std::uint32_t> activities; ///< Indexes into Recording::activities.
    std::vector<std::int64_t> latestEnds;  ///< The latest end of this and all earlier activities.
    std::vector<std::int64_t> busyBefore;  ///< The time that this and all earlier activities cover.

    /// When the device worked on the activity, or for a thread's track, when the thread was inside the call.
    /// All times are nanoseconds since the program was started.
    [[nodiscard]] TimeSpan spanOf(const Activity& activity) const {
        return isQueue ? activity.work : activity.call;
    }
    /// The position of the first activity that ends at `time` or later. If there is none, it is the number of
    /// activities.
    [[nodiscard]] std::size_t firstFrom(std::int64_t time) const;
    /// How much of the span the track's activities cover, from 0 to 1.
    [[nodiscard]] double busyShare(const Recording& recording, const TimeSpan& span) const;
};

/// By process, with its threads before its queues. Tracks without activities are left out.
std::vector<Track> tracksOf(const Recording& recording);

} // namespace kernelscope
