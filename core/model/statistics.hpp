#pragma once

#include <optional>
#include <span>
#include <vector>

namespace kernelscope {

struct Interval {
    double low = 0;
    double high = 0;

    bool operator==(const Interval&) const = default;
};

struct Summary {
    double median = 0;
    double min = 0;
    double max = 0;
    /// A confidence interval of at least 95% for the median. Empty with fewer than six samples.
    std::optional<Interval> interval;
};

/// Returns the median and the extremes of `samples`, which must not be empty. The median's interval comes
/// from ranks alone, because run times are skewed and far from normal.
Summary summarise(std::vector<double> samples);

/// A typical value of several times, rates or ratios, with its confidence interval.
struct Estimate {
    double value = 0;
    std::optional<Interval> interval; ///< Empty with only one value.

    /// Whether the interval reaches no further than this share of the value. Only the upper end is tested,
    /// since that is the further one in an interval from trimmedEstimate().
    [[nodiscard]] bool isWithin(double share) const {
        return interval && interval->high <= (1 + share) * value;
    }
};

/// Returns the geometric mean, after leaving out `trimmedShare` of the values at each end. A few disturbed
/// values then decide nothing, and unlike a median it resolves less than one tick of a clock. The interval is
/// Tukey and McLaughlin's. There must be at least one value, and all must be above 0.
Estimate trimmedEstimate(std::span<const double> values, double trimmedShare, double confidence = 0.95);

} // namespace kernelscope
