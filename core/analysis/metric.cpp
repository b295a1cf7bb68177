#include "analysis/metric.hpp"

namespace kernelscope {
namespace {

/// Rejects values that a logarithmic axis cannot show, such as zero, infinity and NaN.
std::optional<double> plottable(const std::optional<double>& value) {
    if (value && *value > 1e-30 && *value < 1e30) {
        return value;
    }
    return std::nullopt;
}

} // namespace

std::optional<double> Metric::valueOf(const Result& row) const {
    if (!isMeasured(row.status)) {
        return std::nullopt;
    }
    return plottable(row.*member);
}

std::optional<Interval> Metric::intervalOf(const Result& row) const {
    const auto value = valueOf(row);
    const auto median = plottable(row.medianUs);
    const auto low = plottable(row.ciLowUs);
    const auto high = plottable(row.ciHighUs);
    if (!value || !median || !low || !high) {
        return std::nullopt;
    }
    if (isTime()) {
        return Interval{*low, *high};
    }
    // Every other metric is inversely proportional to the time, so the longest time gives its lowest value.
    return Interval{*value * *median / *high, *value * *median / *low};
}

std::optional<double> Metric::ceilingOf(const Result& row) const {
    const auto rate = plottable(row.copyRate());
    if (!isMeasured(row.status) || !rate) {
        return std::nullopt;
    }
    if (member == &Result::percentOfCopy) {
        return 100;
    }
    if (member == &Result::gbPerS) {
        return rate;
    }
    return std::nullopt;
}

std::span<const Metric> allMetrics() {
    static constexpr std::array metrics{Metric{"Throughput", "GB/s", &Result::gbPerS},
                                        Metric{"Element rate", "Gelem/s", &Result::gelemPerS},
                                        Metric{"Share of copy rate", "%", &Result::percentOfCopy},
                                        Metric{"Speed-up over host", "×", &Result::hostSpeedup},
                                        Metric{"Arithmetic rate", "GFLOP/s", &Result::gflopPerS},
                                        Metric{"Median time", "µs", &Result::medianUs}};
    return metrics;
}

} // namespace kernelscope
