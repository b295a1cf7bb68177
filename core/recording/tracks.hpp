#pragma once

#include "recording/recording.hpp"

namespace kernelscope {

/// One line of a timeline: the calls of a thread, or the work of a queue. It answers for any span by a binary
/// search, so drawing it takes the same time for a million launches as for a thousand.
struct Track {
    std::string title;
    std::uint32_t process = 0;
    bool isQueue = false;
    std::uint32_t owner = 0; ///< The thread or the queue.

    // These three are parallel, and ordered by start.
    std::vector<std::uint32_t> activities;
    std::vector<std::int64_t> latestEnds; ///< Of this and all earlier activities.
    std::vector<std::int64_t> busyBefore; ///< The time that those cover, up to that end.

    [[nodiscard]] TimeSpan spanOf(const Activity& activity) const {
        return isQueue ? activity.work : activity.call;
    }
    /// The position of the first activity that ends at `time` or later. It may be the end.
    [[nodiscard]] std::size_t firstFrom(std::int64_t time) const;
    /// How much of the span the lane's activities cover, from 0 to 1.
    [[nodiscard]] double busyShare(const Recording& recording, const TimeSpan& span) const;
};

/// By process, with its threads before its queues. Lanes without activities are left out.
std::vector<Track> tracksOf(const Recording& recording);

} // namespace kernelscope
