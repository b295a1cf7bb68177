#pragma once

#include "search/size_comparison.hpp"

#include <deque>
#include <span>

namespace kernelscope {

/// A search of a job file as far as its rows show it. They may come from a file, or from a search that is
/// under way.
struct SearchInRows {
    TuningOutcome outcome;          ///< It has the best rows, the insight and the number of tried candidates.
    std::vector<std::size_t> tried; ///< The candidates' rows, in the order in which they were tried.
    std::size_t leadingRow = 0;     ///< The best row, or the first one if none passed.
};

/// The searches of one job file on one device, with one for each size.
struct SearchesInRows {
    std::vector<SearchInRows> searches;
    std::size_t chosen = 0; ///< The search of the row that was asked for.

    /// Finds the searches that belong with `row` among the rows of its run, which are at `indices`.
    static SearchesInRows around(const Result& row, const std::deque<Result>& rows,
                                 std::span<const std::size_t> indices);

    /// Its sizes are in the order of `searches`, of which there must be at least one.
    [[nodiscard]] SizeComparison compared(const std::deque<Result>& rows) const;
};

inline bool isOfJobSearch(const Result& row) {
    return row.isFromJobFile && row.isOfSearch();
}

} // namespace kernelscope
