#pragma once

// The gate is the pass or fail that `compare` and `versus` give to a CI job. It judges Changes, each of which
// compares one job's old row (`before`) with its new row (`after`).

#include "analysis/changes.hpp"
#include "report/report.hpp"

namespace kernelscope {

/// The reason why --strict fails this change although it is not a regression: "failing", "now missing", "now
/// unsupported", "now unchecked" or "too noisy". Empty if --strict has no objection of its own.
std::string strictObjectionTo(const Change& change);

/// Whether this row makes `compare` or `versus` exit with 1. A regression, which is a job that is slower or
/// newly fails, always does.
bool failsGate(const Change& change, bool isStrict);

/// Returns warnings about the comparison itself: that the threshold is finer than the measurements can
/// resolve, or that the GPU was throttled or shared.
std::vector<Caveat> doubtsAbout(std::span<const Change> changes, double thresholdPercent);

} // namespace kernelscope
