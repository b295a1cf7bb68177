#pragma once

#include "inspect/lines/line_findings.hpp"

namespace kernelscope {

/// The flaws in how a line uses memory, however little they weigh in the job. Their weights are still in
/// cycles; findingsOf() turns them into shares.
std::vector<LineFinding> accessFindingsOf(const LineCosts& costs, const LineCost& line);

} // namespace kernelscope
