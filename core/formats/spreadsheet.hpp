#pragma once

#include "formats/csv.hpp"
#include "formats/result_columns.hpp"

namespace kernelscope {

// These handle results files that a spreadsheet has saved. Both throw InputError if its changes cannot be
// undone reliably.

/// Restores numbers, booleans and the timestamp to KernelScope's format. `columns` has one entry per cell,
/// which is null for an unknown column.
void undoSpreadsheetChanges(Row& cells, std::span<const Column* const> columns, char separator);

/// Compares gb_per_s with bytes and median_us. A spreadsheet that groups thousands with a point reads
/// 707.125 as 707125, and only this comparison can detect that.
void requireConsistentRate(const Result& row);

} // namespace kernelscope
