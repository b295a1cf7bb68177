#pragma once

#include "analysis/changes.hpp"
#include "recording/program_findings.hpp"
#include "recording/time_use.hpp"
#include "report/report.hpp"

namespace kernelscope {

/// Says that the totals are estimates, if only a sample of the launches was timed.
void addCaveatOnEstimates(const TimeUse& use, Report& report);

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

struct NamedRecording {
    std::string name;
    const Recording& recording;
};

struct RecordingComparison {
    Report report; ///< It has one table, with a row for each of `changes`.
    std::vector<Change> changes;
    bool passesGate = true; ///< Whether `compare` exits with 0.
};

/// Judges each kernel and each direction of transfers in `after` against `before`, and how the program has
/// fared.
RecordingComparison comparisonOf(const NamedRecording& before, const NamedRecording& after,
                                 double thresholdPercent, bool isStrict);

/// All that `kernelscope-cli report` prints: the summary, the tables and the findings.
std::vector<Report> sectionsOf(const Recording& recording, const TimeUse& use);

} // namespace kernelscope
