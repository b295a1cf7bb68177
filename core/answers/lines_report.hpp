#pragma once

#include "model/result.hpp"
#include "report/report.hpp"

namespace kernelscope {

inline constexpr const char* noFlawFound = "No flaw worth mending was found in what was counted.";

/// Says whether the costs were simulated or counted, and what they leave out.
Report originOf(const LineCosts& costs);

/// All that `kernelscope-cli lines` prints for a row that has costs: the origin, the hardware's counters if
/// there are any, the findings, and a table for each source file.
std::vector<Report> sectionsOfLines(const Result& row);

} // namespace kernelscope
