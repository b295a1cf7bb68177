#pragma once

#include "model/result.hpp"
#include "report/report.hpp"

namespace kernelscope {

inline constexpr const char* noFlawFound = "No flaw worth mending was found in what was counted.";

/// Says whether the costs were simulated or counted, and what they leave out.
Report originOf(const LineCosts& costs);

/// What the hardware's counters say of each launch, of the traffic to memory, and of stalls. The row must
/// have costs from the hardware.
std::vector<Note> notesOnCounters(const Result& row);

/// Puts the heaviest finding into a row's report, in place of the verdict that explains nothing. It does
/// nothing if the costs show no flaw. `mainFile` is not named in the finding.
void addLeadingFinding(Report& report, const LineCosts& costs, std::string_view mainFile);

/// All that `kernelscope-cli lines` prints for a row that has costs: the origin, the hardware's counters if
/// there are any, the findings, and a table for each source file.
std::vector<Report> sectionsOfLines(const Result& row);

} // namespace kernelscope
