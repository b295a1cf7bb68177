#pragma once

#include "analysis/changes.hpp"
#include "recording/recording.hpp"

namespace kernelscope {

/// How the time of one kernel, or of the transfers in one direction, differs between two recordings.
struct RecordedChange {
    Change change; ///< Without rows.
    std::vector<std::string> cells;
};

inline constexpr std::array recordedChangeTitles{
    "Verdict", "Kernel or transfer", "Old count", "New count", "Old µs", "New µs", "Change %", "Interval %"};

/// The time is the sum over the dispatches of the count times the median, so that one slow launch decides
/// nothing.
std::vector<RecordedChange> compareRecordings(const Recording& before, const Recording& after,
                                              double thresholdPercent);

} // namespace kernelscope
