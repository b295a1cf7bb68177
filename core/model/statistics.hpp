#pragma once

#include <optional>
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

/// The interval comes from ranks alone, because run times are skewed and far from normal.
/// `samples` must not be empty.
Summary summarise(std::vector<double> samples);

} // namespace kernelscope
