#pragma once

#include "model/result.hpp"
#include "model/statistics.hpp"

#include <span>

namespace kernelscope {

/// A way to state a result's speed.
struct Metric {
    const char* title;
    const char* unit;
    Result::Real Result::* member; ///< The field of a row that holds the value.

    [[nodiscard]] bool isTime() const { return member == &Result::medianUs; }

    /// Empty unless the row's status is Passed or Unchecked, even if the row holds a value. Also empty for a
    /// value that a logarithmic axis cannot show, such as 0.
    [[nodiscard]] std::optional<double> valueOf(const Result& row) const;

    /// The median's 95% confidence interval, converted to this metric.
    [[nodiscard]] std::optional<Interval> intervalOf(const Result& row) const;

    /// The device's copy rate in this metric. Empty for metrics in which it would depend on the case or size.
    [[nodiscard]] std::optional<double> ceilingOf(const Result& row) const;
};

/// Callers rely on the order: the first is the throughput in GB/s, and the last is the time.
std::span<const Metric> allMetrics();

} // namespace kernelscope
