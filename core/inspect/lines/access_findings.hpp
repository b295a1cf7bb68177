#pragma once

#include "inspect/lines/line_findings.hpp"

namespace kernelscope {

/// The flaws in how a line uses memory, however light. Their weights are in cycles.
std::vector<LineFinding> accessFindingsOf(const LineCosts& costs, const LineCost& line);

} // namespace kernelscope
