#pragma once

#include "recording/time_use.hpp"

namespace kernelscope {

/// The wall time and its parts, and anything that is missing from the recording.
std::string formatSummary(const Recording& recording, const TimeUse& use);
/// The tables and the findings.
std::string formatDetails(const Recording& recording, const TimeUse& use);

} // namespace kernelscope
