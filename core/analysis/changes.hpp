#pragma once

#include "model/result.hpp"
#include "model/statistics.hpp"

#include <span>
#include <vector>

namespace kernelscope {

inline constexpr double defaultThresholdPercent = 5;

/// Ordered by importance. Summaries list the kinds in this order.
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

/// The comparison of one job across two runs. The caller owns the rows.
struct Change {
    const Result* before = nullptr; ///< Null if the job is only in the new run.
    const Result* after = nullptr;  ///< Null if the job is only in the old run.
    ChangeKind kind = ChangeKind::NotTimed;
    bool namesHost = false;        ///< Whether cells() adds the host to the device's name.
    std::optional<double> percent; ///< The change in time. Positive means slower.
    std::optional<Interval> percentInterval;
    bool isPaired = false; ///< Whether the two were timed alternately, in paired runs.
    /// What was compared, for a change that has no rows to name it: a kernel or transfer of two recordings.
    std::string subject;
    /// For such a change, why --strict fails it although it is no regression. Empty if it has no such reason.
    std::string objection;

    [[nodiscard]] bool isRegression() const {
        return kind == ChangeKind::NowFails || kind == ChangeKind::Slower;
    }
    [[nodiscard]] bool isMatched() const { return before != nullptr && after != nullptr; }
    /// The old time over the new one.
    [[nodiscard]] double speedUp() const { return 100 / (100 + percent.value_or(0)); }
    /// How many times as fast, or as slow, the new one is.
    [[nodiscard]] double factor() const { return std::max(speedUp(), 1 / speedUp()); }
    /// Small changes read better as percentages, and large ones as factors.
    [[nodiscard]] bool isLarge() const { return factor() >= 1.5; }
    /// Names what was compared, such as "scan single-pass i32 2^20".
    [[nodiscard]] std::string jobName() const;
    /// Returns one table cell for each of changeTitles.
    [[nodiscard]] std::vector<std::string> cells() const;
    /// The change in time and its interval, as in "4.2% faster (3.8 to 4.6)". Empty if there is no
    /// percentage.
    [[nodiscard]] std::string phrase() const;
};

inline constexpr std::array changeTitles{"Verdict", "Job",      "Device",    "Old µs",
                                         "New µs",  "Change %", "Interval %"};
/// The columns from this one on hold numbers.
inline constexpr std::size_t firstNumericChangeCell = 3;

/// Compares two rows that were measured at different times, as those of two files are. The verdict is Faster
/// or Slower only if the change's whole confidence interval lies beyond the threshold, and Same only if it
/// lies wholly within. Anything in between is TooNoisy, and so is a change without an interval. If either row
/// has no time, the kind is NowFails, NowPasses or NotTimed.
Change changeBetween(const Result& before, const Result& after, double thresholdPercent);

/// Like changeBetween(), for two jobs that were timed alternately. `ratio` is the new time divided by the old
/// one, as a PairedComparison has estimated it.
Change pairedChange(const Result& before, const Result& after, const Estimate& ratio,
                    double thresholdPercent);

/// Matches rows by job and device. If a device appears in only one run, its rows are matched by job alone. If
/// a run has the same job twice, the later row is used, and cancelled rows are ignored. The changes are in
/// the order of the new rows, followed by the old rows that found no match.
std::vector<Change> compareRuns(std::span<const Result* const> before, std::span<const Result* const> after,
                                double thresholdPercent);

/// Returns text such as "1 slower, 94 same".
std::string summariseChanges(std::span<const Change> changes);

} // namespace kernelscope
