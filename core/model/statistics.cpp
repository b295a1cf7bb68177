#include "model/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace kernelscope {
namespace {

/// Returns the rank, from 1, of the sample at the lower end of the median's confidence interval. This is the
/// highest rank that exceeds the true median with a probability of at most 2.5%, or 0 if there is none. The
/// number of samples below the true median is distributed as binomial(count, 1/2).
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
