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
        std::vector<std::string> levels;
    };

    struct Cell {
        std::size_t x;
        std::size_t y; ///< 0 if there is one axis.
        std::size_t row;
    };

    /// Everything that was swept. Where rows share a cell, the cell holds the fastest.
    std::vector<std::string> sweptNames;
    std::vector<Axis> axes; ///< Empty if nothing was swept.
    std::vector<Cell> cells;
    std::optional<Cell> best;
};

/// Finds the latest sweep among the rows whose indices are in `newestFirst`. The names in `wantedAxes` become
/// the axes, if they were swept.
SweepGrid findSweep(const std::deque<Result>& rows, std::span<const std::size_t> newestFirst,
                    std::span<const std::string> wantedAxes = {});

} // namespace kernelscope
