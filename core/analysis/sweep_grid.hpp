#pragma once

#include "model/result.hpp"

#include <deque>
#include <map>
#include <span>
#include <vector>

namespace kernelscope {

/// Rows that differ only in dispatch, variant or a job file's parameters, laid out on one or two axes.
struct SweepGrid {
    struct Axis {
        std::string name;
        std::vector<std::string> levels; ///< The values along the axis, in order.
    };

    struct Cell {
        std::size_t x;   ///< Position in the first axis's levels.
        std::size_t y;   ///< Position in the second axis's levels, or 0 if there is one axis.
        std::size_t row; ///< Index in the list of all rows.
    };

    /// The names of all settings that were swept. Only two become axes, so several rows may fall into one
    /// cell, which then holds the fastest of them.
    std::vector<std::string> sweptNames;
    std::vector<Axis> axes; ///< Empty if nothing was swept.
    std::vector<Cell> cells;
    std::optional<Cell> best; ///< The tuning winner, or else the fastest. Empty if no row was measured.
};

/// Finds the latest sweep among the rows whose indices are in `newestFirst`, looking no further back than 20
/// problems. The names in `wantedAxes` become the axes, if they were swept.
SweepGrid findSweep(const std::deque<Result>& rows, std::span<const std::size_t> newestFirst,
                    std::span<const std::string> wantedAxes = {});

} // namespace kernelscope
