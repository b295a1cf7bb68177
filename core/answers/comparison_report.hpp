#pragma once

#include "analysis/changes.hpp"
#include "recording/recording_changes.hpp"
#include "report/report.hpp"

namespace kernelscope {

/// The changes between two runs, files or recordings, with the rules that they were judged by.
struct JudgedChanges {
    std::span<const Change> changes;
    double thresholdPercent = defaultThresholdPercent;
    bool isStrict = false;   ///< Whether `--strict` was given.
    bool isCutShort = false; ///< Whether the comparison ended before all its jobs had a verdict.

    /// Whether `compare` or `versus` counts these changes as a pass in CI.
    [[nodiscard]] bool passesGate() const;
};

/// One row for each change. The first cell is the verdict, and the second names what was compared.
Table tableOf(std::span<const Change> changes);
Table tableOf(std::span<const RecordedChange> changes);

/// The count of each verdict, every reason to doubt them, and the message of each job that fails. The caller
/// adds the table.
Report reportOf(const JudgedChanges& judged);

Tone toneOf(const Change& change);

/// A sentence such as "1.30 times as fast as Original". The change must have a percentage.
Note describeChange(const Change& change, const std::string& baselineName);
/// The sentence with which `versus` ends, which names both sides and the threshold's part in the verdict:
/// "new.cl is 4.2% faster (3.8 to 4.6) than old.cl." The change must have a percentage.
std::string sentenceOnVersus(const Change& change, const std::string& candidateName,
                             const std::string& baselineName);
/// A few words for a list, such as "1.30× faster". Like addChange(), it is for rows that both have a time, so
/// it takes NowFails to mean that the new output differs from the baseline's.
Note describeChangeBriefly(const Change& change);

/// Adds to a row's report how the row compares with the run that is called `baselineName`. `change` is empty
/// if that run has no such row. If `expectsPairedRun` is set and the change is not from a paired run, the
/// text adds "from separate runs".
void addChange(Report& report, const std::optional<Change>& change, const std::string& baselineName,
               bool expectsPairedRun);

/// Makes the change the first of a row's two figures.
void leadWithChange(Report& report, const Change& change, const std::string& baselineName);

/// Whether timing two rows in turns has found another change than their own medians show. The machine has
/// then changed its pace between their runs.
bool contradictsItsRows(const Change& change);

} // namespace kernelscope
