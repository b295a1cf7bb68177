#include "model/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace kernelscope {
namespace {

/// Returns the rank, from 1, of the sample at the lower end of the median's confidence interval. This is the
/// highest rank that exceeds the true median with a probability of at most 2.5%, or 0 if there is none. The
/// number of samples below the true median is distributed as binomial(count, 1/2).
std::size_t lowerRank(std::size_t count) {
    const auto n = static_cast<double>(count);
    // The chance that exactly `below` samples lie below the true median. It is a logarithm, since it starts
    // at 2^-count, which underflows.
    double logChance = -n * std::numbers::ln2;
    double tail = 0; // The chance that at most `below` samples do.
    for (std::size_t below = 0;; ++below) {
        tail += std::exp(logChance);
        if (tail > 0.025) {
            return below;
        }
        // Step to the chance of below + 1, by the ratio of two neighbouring binomial coefficients.
        logChance += std::log(static_cast<double>(count - below) / static_cast<double>(below + 1));
    }
}

/// The chance that a value of Student's t distribution, with `freedom` degrees of freedom, lies between -t
/// and t. The limit is given as an angle from 0 to π/2, where t = sqrt(freedom) * tan(angle), because the
/// chance is then a finite series in the angle's cosine, c:
/// - for even degrees, sin(angle) * (1 + 1/2 c^2 + 1/2 * 3/4 c^4 + ...);
/// - for odd degrees, 2/π * (angle + sin(angle) * (c + 2/3 c^3 + 2/3 * 4/5 c^5 + ...)).
///
/// Both series end with the power freedom - 2.
double chanceWithin(double angle, std::size_t freedom) {
    const bool isOdd = freedom % 2 == 1;
    const double cosine = std::cos(angle);
    double term = isOdd ? cosine : 1;
    double sum = 0;
    for (std::size_t power = freedom % 2; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * static_cast<double>(power + 1) / static_cast<double>(power + 2);
    }
    if (isOdd) {
        return 2 * (angle + (std::sin(angle) * sum)) / std::numbers::pi;
    }
    return std::sin(angle) * sum;
}

/// The number of standard errors that a two-sided confidence interval reaches, by Student's t distribution.
/// It is found by bisecting the angle of chanceWithin().
double studentFactor(std::size_t freedom, double confidence) {
    freedom = std::min<std::size_t>(freedom, 100); // Beyond this the factor shrinks by only 2%.
    Interval angle{0, std::numbers::pi / 2};
    constexpr int bisections = 30;
    for (int step = 0; step < bisections; ++step) {
        const double middle = (angle.low + angle.high) / 2;
        if (chanceWithin(middle, freedom) < confidence) {
            angle.low = middle;
        } else {
            angle.high = middle;
        }
    }
    return std::sqrt(static_cast<double>(freedom)) * std::tan(angle.high);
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

Estimate trimmedEstimate(std::span<const double> values, double trimmedShare, double confidence) {
    // A geometric mean is the ordinary mean of logarithms. So take the logarithms, find their trimmed mean
    // and its interval, and convert both back with exp().
    std::vector<double> logs;
    logs.reserve(values.size());
    for (const double value : values) {
        logs.push_back(std::log(value));
    }
    std::ranges::sort(logs);
    const auto count = static_cast<double>(logs.size());
    const auto cut = static_cast<std::size_t>(trimmedShare * count); // how many are left out at each end
    const std::span kept = std::span(logs).subspan(cut, logs.size() - (2 * cut));
    const auto keptCount = static_cast<double>(kept.size());
    const double mean = std::reduce(kept.begin(), kept.end()) / keptCount;
    if (kept.size() < 2) {
        return {std::exp(mean)}; // One value has no spread, and so no interval.
    }
    // The interval needs the spread of the values. For that, each value that was left out is replaced by the
    // nearest one that was kept, which is known as winsorising.
    std::ranges::fill(std::span(logs).first(cut), kept.front());
    std::ranges::fill(std::span(logs).last(cut), kept.back());
    const double centre = std::reduce(logs.begin(), logs.end()) / count;
    double squares = 0;
    for (const double each : logs) {
        squares += (each - centre) * (each - centre);
    }
    // The standard error of a trimmed mean takes the spread of all values, but divides it by the number that
    // were kept.
    const double standardError = std::sqrt(squares / (keptCount * (keptCount - 1)));
    const double halfWidth = studentFactor(kept.size() - 1, confidence) * standardError;
    return {std::exp(mean), Interval{std::exp(mean - halfWidth), std::exp(mean + halfWidth)}};
}

} // namespace kernelscope
