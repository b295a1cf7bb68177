#pragma once

#include "model/result.hpp"

#include <deque>
#include <span>

namespace kernelscope {

/// Picks the row that best stands for a run: a search's winner, or else a failure, or else the fastest row.
/// Within each kind, a device is preferred to the host baseline, and then the largest size. `run` holds
/// indices in `rows`, and so does the result.
std::optional<std::size_t> representativeRow(const std::deque<Result>& rows,
                                             std::span<const std::size_t> run);

/// Finds the measured row that solved the same problem as `row`, among the indices in `baseline`. It prefers
/// the same device and host, then the same variant and settings (unless `row` is from a search), then a
/// search's winner, and then the fastest. `areEdits` says that the two runs are edits of one kernel: their
/// rows may then differ in their case's name, but not in their device.
std::optional<std::size_t> counterpartOf(const Result& row, const std::deque<Result>& rows,
                                         std::span<const std::size_t> baseline, bool areEdits);

} // namespace kernelscope
