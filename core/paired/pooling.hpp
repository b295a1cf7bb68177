#pragma once

#include "model/result.hpp"

namespace kernelscope {

/// Makes one row of all the samples of a job's rounds. If a round has no time, returns that round's row.
Result withAllSamples(std::span<const Result> rounds);

/// Like withAllSamples(), but the median and its interval come from the rounds' medians. The interval then
/// covers what changes from one worker to the next, and so holds between runs.
Result overRounds(std::span<const Result> rounds);

} // namespace kernelscope
