#pragma once

#include "search/tuning_outcome.hpp"

namespace kernelscope {

/// How the best time fell, and a table of the parameters that matter. Empty if the search was too short to
/// tell.
std::string insightTextOf(const TuningOutcome& outcome);

} // namespace kernelscope
