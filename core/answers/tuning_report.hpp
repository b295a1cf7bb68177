#pragma once

#include "report/report.hpp"
#include "search/size_comparison.hpp"

namespace kernelscope {

/// How many candidates a search tried, its winner, the winner's gain, and any tie or doubt.
Report reportOf(const TuningOutcome& outcome);

/// The parameters that matter, and how the best time fell. Empty if the search was too short to tell.
std::vector<Report> sectionsOfInsight(const TuningOutcome& outcome);

/// Each size's winner, and the candidate that is best over all sizes.
std::vector<Report> sectionsOf(const SizeComparison& comparison);

} // namespace kernelscope
