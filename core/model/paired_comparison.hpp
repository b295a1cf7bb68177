#pragma once

#include "model/profile.hpp"
#include "model/statistics.hpp"

#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

namespace kernelscope {

/// How a candidate's time compares with its baseline's, given the smallest change that matters.
enum class SpeedVerdict : std::uint8_t {
    Faster,  ///< The whole confidence interval of the change lies below minus the threshold.
    Slower,  ///< It lies wholly above the threshold.
    Same,    ///< It lies wholly within the threshold.
    TooNoisy ///< It crosses the threshold, or there is no interval.
};

/// The verdict on a confidence interval of the change in time, in percent. Positive means slower.
SpeedVerdict verdictOn(const Interval& changePercent, double thresholdPercent);

/// The change in time, in percent, for a candidate that takes `timeRatio` times as long as its baseline.
double changePercentOf(double timeRatio);
Interval changePercentOf(const Interval& timeRatio);

/// How the ratios of the pairs become an estimate.
struct PairedEstimator {
    /// The fraction of the sorted ratios that is left out at each end, since a busy machine disturbs many.
    double trimmedShare = 0.2;
    double confidence = 0.95;
    std::size_t fewestPairsForInterval = 2;
};

/// For a comparison that stops as soon as its verdict is clear. Each look at the verdict is a chance of a
/// false alarm, so the confidence is above the usual 95%. Each pair should stand for a whole round of
/// samples, and so needs little trimming.
inline constexpr PairedEstimator sequentialEstimator{
    .trimmedShare = 0.1, .confidence = 0.99, .fewestPairsForInterval = 3};

/// Says when a comparison has enough pairs. Once it has `fewestPairs` and `usualPairs`, it stops at the first
/// of the other limits that it reaches. To add a way to stop, add a member here and a condition in
/// PairedComparison::canStop().
struct StoppingRule {
    std::size_t fewestPairs = 3;
    /// With fewer pairs than this, the comparison stops only after three times `seconds`.
    std::size_t usualPairs = 0;
    std::size_t mostPairs = std::numeric_limits<std::size_t>::max();
    double seconds = std::numeric_limits<double>::infinity();
    /// Stops once the interval reaches no further than this fraction of the estimate.
    std::optional<double> precision;
    /// Stops once the verdict against this threshold is settled. Use it with the sequentialEstimator.
    std::optional<double> thresholdPercent;
};

/// Decides whether a candidate is faster than a baseline, from pairs of times. The two times of a pair were
/// taken one right after the other, so whatever slowed the machine then cancels in their ratio.
///
///     PairedComparison comparison;
///     while (!comparison.canStop({.mostPairs = 12, .seconds = 40}, stopwatch.seconds())) {
///         comparison.add({.baselineUs = timeOf(before), .candidateUs = timeOf(after)});
///     }
///     const bool gains = comparison.verdict(3) == SpeedVerdict::Faster;
class PairedComparison {
public:
    struct Pair {
        double baselineUs = 0;
        double candidateUs = 0;
    };

    PairedComparison() = default;
    explicit PairedComparison(const PairedEstimator& estimator) : estimator_(estimator) {}

    /// A pair with a time of 0 has no ratio. It counts towards the stopping rule, but not in the estimate.
    void add(const Pair& pair);
    /// Adds each pair of samples of a paired run.
    void addAll(const PairedTimes& times);
    /// Adds a pair of which only the candidate's time over the baseline's is known.
    void addTimeRatio(double ratio);
    [[nodiscard]] std::size_t pairCount() const { return pairCount_; }

    /// The candidate's time over the baseline's. Without any ratio it is 1, with no interval.
    /// It is the geometric mean of the pairs' ratios, after trimming.
    [[nodiscard]] Estimate timeRatio() const;
    /// The inverse: how many times as fast as the baseline the candidate is.
    [[nodiscard]] Estimate speedUp() const;

    [[nodiscard]] SpeedVerdict verdict(double thresholdPercent) const;
    /// Whether the verdict is clear, and the interval is also narrow enough to quote.
    [[nodiscard]] bool isSettled(double thresholdPercent) const;
    /// Whether the pairs so far, which took `elapsedSeconds` to collect, are enough for the rule.
    [[nodiscard]] bool canStop(const StoppingRule& rule, double elapsedSeconds) const;

private:
    PairedEstimator estimator_;
    std::size_t pairCount_ = 0;
    std::vector<double> timeRatios_;
};

} // namespace kernelscope
