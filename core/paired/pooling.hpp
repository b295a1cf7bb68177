#pragma once

#include "model/result.hpp"

namespace kernelscope {

/// Pools the rows from a job's rounds, which are separate measurements of it, into one row that has all their
/// samples. If a round has no time, because it failed, that round's row is returned instead.
Result withAllSamples(std::span<const Result> rounds);

/// Like withAllSamples(), but the median and its interval come from the rounds' medians. The interval then
/// covers what changes from one worker to the next, and so holds between runs.
Result overRounds(std::span<const Result> rounds);

} // namespace kernelscope
