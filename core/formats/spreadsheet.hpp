#pragma once

#include "formats/csv.hpp"
#include "formats/result_columns.hpp"

namespace kernelscope {

// What a spreadsheet does to a results file. Both throw an InputError where it cannot be undone for sure.

/// Puts numbers, truth values and the timestamp back as KernelScope wrote them. `columns` has one entry for
/// each cell, which is null for a column that someone added.
void restoreSpelling(Row& cells, std::span<const Column* const> columns, char separator);

/// A spreadsheet that groups thousands with a point reads 707.125 as 707125, and only the other columns show
/// it.
void requireConsistentRate(const Result& row);

} // namespace kernelscope
