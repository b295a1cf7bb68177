#pragma once

#include "model/result.hpp"
#include "model/statistics.hpp"

#include <span>
#include <vector>

namespace kernelscope {

inline constexpr double defaultThresholdPercent = 5;

/// In the order in which a reader wants to hear of them.
enum class ChangeKind : std::uint8_t {
    NowFails,
    Slower,
    Faster,
    NowPasses,
    TooNoisy,
    Same,
    NotTimed,
    OnlyOld,
    OnlyNew
};

template <>
struct EnumNames<ChangeKind> {
    static constexpr std::array names{"now fails", "slower",    "faster",      "now passes", "too noisy",
                                      "same",      "not timed", "only in old", "only in new"};
};

/// One job in two runs. The rows belong to the caller.
struct Change {
    const Result* before = nullptr;
    const Result* after = nullptr;
    ChangeKind kind = ChangeKind::NotTimed;
    bool namesHost = false;
    std::optional<double> percent;           ///< Of the time, so above 0 is slower.
    std::optional<Interval> percentInterval; ///< From the ends of both medians' intervals.

    [[nodiscard]] bool isRegression() const {
        return kind == ChangeKind::NowFails || kind == ChangeKind::Slower;
    }
    [[nodiscard]] bool isMatched() const { return before != nullptr && after != nullptr; }
    /// Verdict, job, device, both times, change and interval, under changeTitles.
    [[nodiscard]] std::vector<std::string> cells() const;
};

inline constexpr std::array changeTitles{"Verdict", "Job",      "Device",    "Old µs",
                                         "New µs",  "Change %", "Interval %"};
/// The columns from this one on hold numbers.
inline constexpr std::size_t firstNumericChangeCell = 3;

/// Faster or slower only if the whole interval of the change lies beyond the threshold, and the same only if
/// it lies within.
Change changeBetween(const Result& before, const Result& after, double thresholdPercent);

/// Matches rows by job and device. Rows of devices that only one run has are matched by job alone. Of a job
/// that a run holds twice, the later row counts.
std::vector<Change> compareRuns(std::span<const Result* const> before, std::span<const Result* const> after,
                                double thresholdPercent);

/// "1 slower, 94 same".
std::string summariseChanges(std::span<const Change> changes);

} // namespace kernelscope
