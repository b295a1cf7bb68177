#pragma once

#include "analysis/tally.hpp"
#include "report/report.hpp"

#include <deque>
#include <span>

namespace kernelscope {

/// The limits of one device or several. A summary is the record of a run without rows, in which a device's
/// rates were measured.
Report reportOfLimits(std::span<const std::shared_ptr<const RunRecord>> summaries);

/// Sums up the run behind "Measure this device": five built-in cases over a range of sizes on one device.
/// `run` holds the positions of its rows, and must not be empty. `summary` is null if the device's limits
/// were not measured.
Report reportOfOverview(const std::deque<Result>& rows, std::span<const std::size_t> run, const Tally& tally,
                        const RunRecord* summary);

} // namespace kernelscope
