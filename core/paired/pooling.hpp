#pragma once

#include "model/result.hpp"

namespace kernelscope {

/// Makes one row of all the samples of a job's rounds. If a round has no time, returns that round's row.
Result withAllSamples(std::span<const Result> rounds);

/// The same, but the median and its interval come from the rounds' medians, so that they hold between runs.
Result overRounds(std::span<const Result> rounds);

} // namespace kernelscope
