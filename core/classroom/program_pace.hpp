#pragma once

#include "recording/recording.hpp"

namespace kernelscope {

/// The time from the host's call for a program's second launch to the end of its last launch. The first
/// launch is often slow, so it is left out unless it is the only one.
TimeSpan steadySpanOf(const Recording& program);
std::uint64_t launchCountOf(const Recording& program);

} // namespace kernelscope
