#pragma once

#include "analysis/changes.hpp"
#include "recording/recording.hpp"

namespace kernelscope {

/// How the time of one kernel, or of the transfers in one direction, or how the program has fared, differs
/// between two recordings.
struct RecordedChange {
    Change change;                  ///< Its `before` and `after` are null.
    std::vector<std::string> cells; ///< One for each of `recordedChangeTitles`.
};

inline constexpr std::array recordedChangeTitles{
    "Verdict", "Kernel or transfer", "Old count", "New count", "Old µs", "New µs", "Change %", "Interval %"};

/// Compares the total times. For each of a kernel's dispatches, the total takes the number of launches times
/// their median, so that one slow launch decides nothing. There is also a row if the new program has failed,
/// and one for each call that fails more often than before.
std::vector<RecordedChange> compareRecordings(const Recording& before, const Recording& after,
                                              double thresholdPercent);

} // namespace kernelscope
