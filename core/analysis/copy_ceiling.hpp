#pragma once

#include "model/result.hpp"

#include <deque>
#include <span>

namespace kernelscope {

/// The one copy rate that stands for several rows, in plots and in sentences alike. Each row has timed a copy
/// of its own, and on an unsteady machine those differ. All three members are in GB/s.
struct CopyCeiling {
    double median = 0;
    double lowest = 0;
    double highest = 0;

    [[nodiscard]] bool isUnsteady() const;
    /// "the machine was unsteady: its copy rate varied from 11.2 to 23.4 GB/s".
    [[nodiscard]] std::string clauseOnUnsteadiness() const;
};

/// Empty if none of the rows at `indices` has a copy rate.
std::optional<CopyCeiling> copyCeilingOf(const std::deque<Result>& rows,
                                         std::span<const std::size_t> indices);

} // namespace kernelscope
