#pragma once

#include "recording/program_findings.hpp"
#include "recording/time_use.hpp"
#include "report/report.hpp"

namespace kernelscope {

/// The program's wall time and its parts, and anything that is missing from the recording.
Report summaryOf(const Recording& recording, const TimeUse& use);

/// The tables of the kernels and of the other operations.
Report tablesOf(const TimeUse& use);

/// The findings, which are ways of using OpenCL that cost the program time, and anything that is missing from
/// the recording.
Report reportOfFindings(const Recording& recording, std::span<const ProgramFinding> findings);

/// One call, and the device's work for it. `launchNumber` counts the launches of its kernel, and is ignored
/// for other calls.
Report reportOfActivity(const Recording& recording, const Activity& activity, std::uint64_t launchNumber);

/// All that `kernelscope-cli report` prints: the summary, the tables and the findings.
std::vector<Report> sectionsOf(const Recording& recording, const TimeUse& use);

} // namespace kernelscope
