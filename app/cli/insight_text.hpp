#pragma once

#include "search/size_comparison.hpp"

namespace kernelscope {

/// How the best time fell, and a table of the parameters that matter. Empty if the search was too short to
/// tell.
std::string insightTextOf(const TuningOutcome& outcome);

/// A table of each size's winner, and the candidate that is best over all sizes.
std::string sizesTextOf(const SizeComparison& comparison);

} // namespace kernelscope
