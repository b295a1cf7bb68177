#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace kernelscope {

/// What is odd about a job's samples.
struct SampleReview {
    /// Positions of samples over three interquartile ranges outside the quartiles, and over 2% off the
    /// median.
    std::vector<std::size_t> outliers;
    /// The last third's median against the first third's, if they differ by over 2% and more than by chance.
    std::optional<double> driftPercent;
    double earlyUs = 0, lateUs = 0; ///< Those two medians.

    /// A sentence for each oddity.
    [[nodiscard]] std::vector<std::string> remarks() const;
};

SampleReview reviewSamples(std::span<const double> samples);

} // namespace kernelscope
