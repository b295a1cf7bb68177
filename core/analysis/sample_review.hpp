#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace kernelscope {

/// Outliers and drift in a job's timing samples.
struct SampleReview {
    /// Indices of the samples that lie more than three interquartile ranges outside the quartiles and more
    /// than 2% from the median.
    std::vector<std::size_t> outliers;
    /// The change from the median of the first third of the samples to that of the last third. Set only if it
    /// exceeds 2% and the two confidence intervals do not overlap. A third that is too short for an interval
    /// has its minimum and maximum used instead.
    std::optional<double> driftPercent;
    double earlyUs = 0, lateUs = 0; ///< The medians of the first and last thirds. Set only with driftPercent.

    /// Describes the drift and the outliers, if there are any, in one sentence each.
    [[nodiscard]] std::vector<std::string> remarks() const;
};

/// `samples` must be in the order in which they were taken. With fewer than nine, the review is empty.
SampleReview reviewSamples(std::span<const double> samples);

} // namespace kernelscope
