// An axis is one tuned parameter, and the Domain lists the value of each of its levels. Every feature is
// stored as tables from level to number, so that describing a candidate takes only look-ups.

#include "search/learning/features.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>
#include <cmath>

namespace kernelscope {
namespace {

/// A feature's weight says how much a difference in it makes two candidates unalike. These totals are divided
/// among the axes and among the products. Before anything is measured, two unrelated candidates then have a
/// correlation of about 0.1, however many parameters there are.
constexpr double weightOfAllAxes = 1.75;
constexpr double weightOfAllProducts = 1;
/// The most axes that take part in products. The number of pairs grows with the square of this.
constexpr std::size_t mostFactors = 16;

/// Whether the values are numbers, and enough of them to show a trend. A value such as a type's name is NaN.
bool isScale(const std::vector<double>& values) {
    return values.size() > 2 &&
           std::ranges::all_of(values, [](double value) { return std::isfinite(value); }) &&
           std::ranges::min(values) < std::ranges::max(values);
}

bool isPositiveScale(const std::vector<double>& values) {
    return isScale(values) && std::ranges::min(values) > 0;
}

/// How many doublings lead from the smallest value to the largest.
double doublingsOf(const std::vector<double>& values) {
    return std::log2(std::ranges::max(values) / std::ranges::min(values));
}

bool isPowerOfTwo(double value) {
    return value >= 1 && std::exp2(std::round(std::log2(value))) == value;
}

/// The function's result for each value.
template <typename Function>
std::vector<float> tableOf(const std::vector<double>& values, const Function& function) {
    std::vector<float> table;
    for (const double value : values) {
        table.push_back(static_cast<float>(function(value)));
    }
    return table;
}

} // namespace

Features::Features(const Domain& domain) {
    const auto variedAxes =
        std::ranges::count_if(domain.axes, [](const auto& axis) { return axis.size() > 1; });
    for (std::size_t axis = 0; axis < domain.axes.size(); ++axis) {
        if (domain.axes[axis].size() > 1) {
            addAxis(axis, domain.axes[axis], weightOfAllAxes / static_cast<double>(variedAxes));
        }
    }
    addProducts(domain);
}

void Features::add(std::vector<Term> terms, double weight) {
    features_.push_back(std::move(terms));
    weights_.push_back(weight);
}

void Features::addAxis(std::size_t axis, const std::vector<double>& values, double weight) {
    // Any two levels differ by at least 1 in this feature, so it says only whether the values are the same.
    std::vector<float> levelNumbers;
    for (std::size_t level = 0; level < values.size(); ++level) {
        levelNumbers.push_back(static_cast<float>(level));
    }
    // Words, or only two values, show no trend, so this is their only feature. For a scale, the size of the
    // value (below) is expected to matter four times as much as being the very same value.
    if (!isScale(values)) {
        add({{axis, levelNumbers}}, weight);
        return;
    }
    add({{axis, levelNumbers}}, weight / 2);

    // The next feature says how large the value is, scaled so that the axis spans 1. It uses the value's
    // logarithm or, if some value is not positive, its rank.
    if (isPositiveScale(values)) {
        const double doublings = doublingsOf(values);
        add({{axis, tableOf(values, [&](double value) { return std::log2(value) / doublings; })}},
            2 * weight);
    } else {
        std::vector<double> sorted = values;
        std::ranges::sort(sorted);
        const auto rankOf = [&](double value) {
            return static_cast<double>(std::ranges::lower_bound(sorted, value) - sorted.begin()) /
                   real(sorted.size() - 1);
        };
        add({{axis, tableOf(values, rankOf)}}, 2 * weight);
    }

    // Being a power of two is a feature only if several values are one, and some are not.
    const auto powers = std::ranges::count_if(values, isPowerOfTwo);
    if (powers > 1 && powers < std::ssize(values)) {
        add({{axis, tableOf(values, isPowerOfTwo)}}, weight / 2);
    }
}

void Features::addProducts(const Domain& domain) {
    std::vector<std::size_t> factors;
    for (std::size_t axis = 0; axis < domain.axes.size() && factors.size() < mostFactors; ++axis) {
        if (isPositiveScale(domain.axes[axis])) {
            factors.push_back(axis);
        }
    }
    const double pairs = real(factors.size()) * (real(factors.size()) - 1) / 2;
    for (std::size_t first = 0; first < factors.size(); ++first) {
        for (std::size_t second = first + 1; second < factors.size(); ++second) {
            const std::vector<double>& one = domain.axes[factors[first]];
            const std::vector<double>& other = domain.axes[factors[second]];
            // The feature is the logarithm of the product, which is the sum of the two logarithms. It is
            // scaled to span 1.
            const double doublings = doublingsOf(one) + doublingsOf(other);
            const auto scaled = [doublings](double value) { return std::log2(value) / doublings; };
            add({{factors[first], tableOf(one, scaled)}, {factors[second], tableOf(other, scaled)}},
                weightOfAllProducts / pairs);
        }
    }
}

std::vector<float> Features::of(const Levels& levels) const {
    std::vector<float> values(features_.size());
    for (std::size_t feature = 0; feature < values.size(); ++feature) {
        for (const Term& term : features_[feature]) {
            values[feature] += term.byLevel[levels[term.axis]];
        }
    }
    return values;
}

} // namespace kernelscope
