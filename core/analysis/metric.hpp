#pragma once

#include "model/result.hpp"
#include "model/statistics.hpp"

#include <span>

namespace kernelscope {

/// A way to state a result's speed.
struct Metric {
    const char* title;
    const char* unit;
    Result::Real Result::* member;

    [[nodiscard]] bool isTime() const { return member == &Result::medianUs; }

    /// Nothing for a row that did not pass, whatever its cells hold.
    [[nodiscard]] std::optional<double> valueOf(const Result& row) const;

    /// The median's 95% interval in this metric.
    [[nodiscard]] std::optional<Interval> intervalOf(const Result& row) const;

    /// The device's copy rate in this metric, if that is the same for every case and size.
    [[nodiscard]] std::optional<double> ceilingOf(const Result& row) const;
};

std::span<const Metric> allMetrics();

} // namespace kernelscope
