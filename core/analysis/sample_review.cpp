#include "analysis/sample_review.hpp"

#include "model/statistics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace kernelscope {
namespace {

/// Smaller relative differences are ignored. Timers are coarse, so many samples are equal and the spread
/// alone would flag tiny differences.
constexpr double smallestShare = 0.02;
constexpr std::size_t fewestSamples = 9;

/// Fills in only the fields about drift.
SampleReview reviewDrift(std::span<const double> samples) {
    // Returns the median of some samples, and the range in which their true median lies.
    const auto summaryOf = [](std::span<const double> part) {
        Summary summary = summarise({part.begin(), part.end()});
        return std::pair(summary.median, summary.interval.value_or(Interval{summary.min, summary.max}));
    };
    const auto [early, earlyRange] = summaryOf(samples.first(samples.size() / 3));
    const auto [late, lateRange] = summaryOf(samples.last(samples.size() / 3));
    const bool areApart = lateRange.low > earlyRange.high || lateRange.high < earlyRange.low;
    if (early > 0 && areApart && std::abs(late - early) > smallestShare * early) {
        return {.driftPercent = 100 * (late - early) / early, .earlyUs = early, .lateUs = late};
    }
    return {};
}

} // namespace

SampleReview reviewSamples(std::span<const double> samples) {
    if (samples.size() < fewestSamples) {
        return {};
    }
    std::vector<double> sorted(samples.begin(), samples.end());
    std::ranges::sort(sorted);
    const double lowerQuartile = sorted[sorted.size() / 4];
    const double median = sorted[sorted.size() / 2];
    const double upperQuartile = sorted[sorted.size() - 1 - (sorted.size() / 4)];
    // A sample is an outlier if it is below `low` or above `high`. Those lie three interquartile ranges
    // outside the quartiles, but no nearer to the median than `smallestShare` of it.
    const double margin = 3 * (upperQuartile - lowerQuartile);
    const double low = std::min(lowerQuartile - margin, (1 - smallestShare) * median);
    const double high = std::max(upperQuartile + margin, (1 + smallestShare) * median);

    SampleReview review = reviewDrift(samples);
    for (std::size_t index = 0; index < samples.size(); ++index) {
        if (samples[index] < low || samples[index] > high) {
            review.outliers.push_back(index);
        }
    }
    return review;
}

std::vector<std::string> SampleReview::remarks() const {
    std::vector<std::string> sentences;
    if (driftPercent) {
        sentences.push_back(
            fmt::format("The samples drift: the last third is {:.1f}% {} than the first, so the "
                        "median depends on how long the job runs.",
                        std::abs(*driftPercent), *driftPercent > 0 ? "slower" : "faster"));
    }
    if (!outliers.empty()) {
        sentences.push_back(fmt::format("{} far from the rest. The median is not moved by a few.",
                                        counted(outliers.size(), "sample lies", "samples lie")));
    }
    return sentences;
}

} // namespace kernelscope
