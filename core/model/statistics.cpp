#include "model/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kernelscope {
namespace {

/// The number of samples below the true median is binomial(count, 1/2). Returns the highest rank, from 1,
/// that lies above the median with a chance of at most 2.5%; 0 if even the smallest sample is too likely to.
std::size_t lowerRank(std::size_t count) {
    const auto n = static_cast<double>(count);
    double logChance = -n * std::numbers::ln2; // a logarithm, since 2^-count underflows
    double tail = 0;
    for (std::size_t below = 0;; ++below) {
        tail += std::exp(logChance);
        if (tail > 0.025) {
            return below;
        }
        logChance += std::log(static_cast<double>(count - below) / static_cast<double>(below + 1));
    }
}

} // namespace

Summary summarise(std::vector<double> samples) {
    std::ranges::sort(samples);
    const std::size_t count = samples.size();
    Summary summary{.median = (samples.at((count - 1) / 2) + samples.at(count / 2)) / 2,
                    .min = samples.front(),
                    .max = samples.back()};
    if (const std::size_t rank = lowerRank(count); rank > 0) {
        summary.interval = Interval{samples[rank - 1], samples[count - rank]};
    }
    return summary;
}

} // namespace kernelscope
