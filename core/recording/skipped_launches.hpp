#pragma once

#include "recording/recording.hpp"

namespace kernelscope {

/// Gives a time to each launch that `isEstimated`, and a place in its queue between the commands that were
/// timed. The others' times must be on the host's clock already. Returns how many launches have no timed one
/// to go by. Those stay without a time.
std::size_t estimateSkippedLaunches(Recording& recording);

} // namespace kernelscope
