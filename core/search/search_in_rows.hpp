#pragma once

#include "search/size_comparison.hpp"

#include <deque>
#include <span>

namespace kernelscope {

/// A search of a job file, reconstructed from its rows. The rows may come from a file, or from a search that
/// is under way.
struct SearchInRows {
    TuningOutcome outcome;          ///< It has the best rows, the insight and the number of tried candidates.
    std::vector<std::size_t> tried; ///< The indices of the candidates' rows, in the order of trying.
    std::size_t leadingRow = 0;     ///< The index of the best row, or of the first if none passed.
};

/// The searches of one job file on one device, with one for each size.
struct SearchesInRows {
    std::vector<SearchInRows> searches;
    std::size_t chosen = 0; ///< The position in `searches` of the one that has the row given to around().

    /// Finds the searches that belong with `row` among the rows of its run, which are at `indices`.
    static SearchesInRows around(const Result& row, const std::deque<Result>& rows,
                                 std::span<const std::size_t> indices);

    /// Compares the searches' winners across sizes. The comparison's sizes are in the order of `searches`,
    /// which must not be empty.
    [[nodiscard]] SizeComparison compared(const std::deque<Result>& rows) const;
};

/// Whether the row comes from a search of a job file, and not of a built-in case.
inline bool isOfJobSearch(const Result& row) {
    return row.isFromJobFile && row.isOfSearch();
}

} // namespace kernelscope
