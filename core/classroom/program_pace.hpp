#pragma once

#include "recording/recording.hpp"

namespace kernelscope {

/// From the call for a program's second launch to the end of its last. The first launch is left out, unless
/// it is the only one, because it is often slow.
TimeSpan steadySpanOf(const Recording& program);
std::uint64_t launchCountOf(const Recording& program);

} // namespace kernelscope
