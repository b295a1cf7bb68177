#pragma once

#include "model/result.hpp"

#include <deque>
#include <span>

namespace kernelscope {

/// Picks the row that best stands for a run: a search's winner, or else a failure, or else the fastest row.
/// Each is taken at the largest size, and the host baseline comes last.
std::optional<std::size_t> representativeRow(const std::deque<Result>& rows,
                                             std::span<const std::size_t> run);

/// Finds the measured row of `baseline` that solved the same problem as `row`. It prefers the same device,
/// then the same variant and settings, and then the fastest. Edits of one kernel may differ in their names,
/// but not in their device.
std::optional<std::size_t> counterpartOf(const Result& row, const std::deque<Result>& rows,
                                         std::span<const std::size_t> baseline, bool areEdits);

} // namespace kernelscope
