#include "answers/recording_report.hpp"

#include "analysis/device_names.hpp"
#include "answers/comparison_report.hpp"
#include "recording/control/recorded_run.hpp"

#include <QString>

#include <cmath>

namespace kernelscope {
namespace {

/// One caveat for each gap, which is a phrase that says why something is missing from the recording.
std::vector<Caveat> caveatsOf(const Recording& recording) {
    std::vector<Caveat> caveats;
    for (const std::string& gap : recording.gaps) {
        caveats.push_back({.clause = "the recording is incomplete: " + gap, .isVerbatim = true});
    }
    return caveats;
}

/// A row for each part of the wall time, such as kernels, transfers or idling. Its untitled columns are the
/// part's name, its time, its percentage, and a bar of '#'.
Table tableOfParts(const TimeUse& use) {
    constexpr double barWidth = 40;
    Table table{
        {{"", Table::Content::Words}, {"", Table::Content::Numbers}, {"", Table::Content::Numbers}, {""}}};
    for (std::size_t part = 0; part < use.partsUs.size(); ++part) {
        const double microseconds = use.partsUs.at(part);
        const double percent = use.percentOf(microseconds);
        const std::string bar(static_cast<std::size_t>(std::lround(percent * barWidth / 100)), '#');
        table.rows.push_back(
            {{TimeUse::partNames.at(part), formatTime(microseconds), fmt::format("{:.1f}%", percent), bar}});
    }
    return table;
}

/// The table of the kernels, or that of the other operations. Each row sums up all launches of one kernel, or
/// all calls of one kind.
Table tableOfRows(std::span<const char* const> titles, const std::vector<TimeUse::Row>& rows,
                  const TimeUse& use) {
    Table table;
    for (const std::string title : titles) {
        const bool isFirstColumn = table.columns.empty();
        const bool holdsNames = isFirstColumn || title == "Dispatch";
        table.columns.push_back({title, holdsNames ? Table::Content::Names : Table::Content::Numbers});
    }
    for (const TimeUse::Row& row : rows) {
        table.rows.push_back({cellsOf(row, use)});
    }
    return table;
}

std::vector<Note> notesOnFindings(std::span<const ProgramFinding> findings) {
    std::vector<Note> notes;
    for (const ProgramFinding& finding : findings) {
        std::string headline = fmt::format("{}. {}", notes.size() + 1, finding.headline);
        // The stake is roughly the most time that mending the finding could save.
        if (finding.stakeUs > 0) {
            headline += ", up to " + formatTime(finding.stakeUs);
        }
        notes.push_back(
            {.headline = headline, .text = finding.evidence + '\n' + finding.advice, .isVerbatim = true});
    }
    return notes;
}

} // namespace

void addCaveatOnEstimates(const TimeUse& use, Report& report) {
    if (const std::uint64_t count = use.estimatedLaunches(); count > 0) {
        report.caveats.push_back(
            {.clause = "totals that are marked ~ are estimates",
             .details =
                 fmt::format("{} tiny launches were counted but not timed, since timing them would slow the "
                             "program. `record --time-all` times every launch",
                             withThousands(count))});
    }
}

Report summaryOf(const Recording& recording, const TimeUse& use) {
    std::string program = "The program";
    if (!recording.command.empty()) {
        program = recording.command.front();
    }
    Report report{.headline = fmt::format("{} ran for {}.", program, formatTime(use.range.microseconds())),
                  .caveats = caveatsOf(recording)};
    if (const std::string reason = whyNothingWasSeen(recording); !reason.empty()) {
        report.notes.push_back({"Nothing was recorded", reason, Tone::Caution});
    } else {
        report.tables.push_back(tableOfParts(use));
    }
    addCaveatOnEstimates(use, report);
    return report;
}

Report tablesOf(const TimeUse& use) {
    return {
        .tables = {tableOfRows(kernelTitles, use.kernels, use), tableOfRows(otherTitles, use.others, use)}};
}

Report reportOfFindings(const Recording& recording, std::span<const ProgramFinding> findings) {
    constexpr qsizetype longestCommand = 120;
    Report report{.tone = Tone::Caution,
                  .subject =
                      QString::fromStdString(recording.commandLine()).left(longestCommand).toStdString(),
                  .caveats = caveatsOf(recording),
                  .notes = notesOnFindings(findings)};
    if (const std::string reason = whyNothingWasSeen(recording); !reason.empty()) {
        report.headline = "Nothing was recorded";
        report.notes.insert(report.notes.begin(), {.text = reason});
    } else if (findings.empty()) {
        report.tone = Tone::Good;
        report.headline = "No costly habit";
    } else if (findings.size() == 1) {
        report.headline = "1 finding";
    } else {
        report.headline = fmt::format("{} findings", findings.size());
    }
    return report;
}

Report reportOfActivity(const Recording& recording, const Activity& activity, std::uint64_t launchNumber) {
    Report report{.headline = recording.titleOf(activity), .subject = recording.detailOf(activity)};
    if (activity.kind == ksr::Kind::Launch) {
        report.subject = fmt::format("Launch {}: {}", withThousands(launchNumber), report.subject);
    }
    // `activity.call` is the time inside the OpenCL function. `activity.work` is the device's time, which is
    // known if `isTimed`. Only a command, which is a call that puts work into a queue, can have that.
    if (activity.isEstimated) {
        report.figures.push_back({'~' + formatTime(activity.work.microseconds()), "on the device"});
        report.notes.push_back(
            {"Device", "This launch was counted but not timed. It has the time of a nearby one."});
    } else if (activity.isTimed) {
        const TimeSpan delay{activity.call.start, activity.work.start};
        report.figures.push_back({formatTime(activity.work.microseconds()), "on the device"});
        report.notes.push_back(
            {"Device", fmt::format("{} started it {} after the call.",
                                   shortDeviceName(recording.queues[activity.queue].device),
                                   formatTime(delay.microseconds()))});
    } else if (activity.isCommand()) {
        report.notes.push_back(
            {.text = "The recording has no time for it on the device.", .tone = Tone::Caution});
    }
    if (activity.isTransfer() && activity.work.length() > 0) {
        // A byte per nanosecond is a GB/s.
        const double bytesPerNanosecond =
            static_cast<double>(activity.amount) / static_cast<double>(activity.work.length());
        report.figures.push_back({formatRounded(bytesPerNanosecond, 3) + " GB/s", "throughput"});
    } else {
        report.figures.push_back({formatTime(activity.call.microseconds()), "in the call"});
    }
    const auto& [process, threadId] = recording.threads[activity.thread];
    const TimeSpan sinceStart{0, activity.call.start};
    std::string call = fmt::format("Thread {} of {} made it {} after the start", threadId,
                                   recording.processes[process].name, formatTime(sinceStart.microseconds()));
    if (activity.blocks) {
        call += ", and waited for it";
    }
    report.notes.push_back({"Call", call + '.'});
    return report;
}

RecordingComparison comparisonOf(const NamedRecording& before, const NamedRecording& after,
                                 double thresholdPercent, bool isStrict) {
    const std::vector<RecordedChange> rows =
        compareRecordings(before.recording, after.recording, thresholdPercent);
    RecordingComparison comparison;
    for (const RecordedChange& row : rows) {
        comparison.changes.push_back(row.change);
    }
    const JudgedChanges judged{comparison.changes, thresholdPercent, isStrict};
    comparison.passesGate = judged.passesGate();
    Report& report = comparison.report;
    report = reportOf(judged);
    for (const NamedRecording* side : {&before, &after}) {
        if (!side->recording.gaps.empty()) {
            report.caveats.push_back(
                {.clause = fmt::format("{} is incomplete: {}", side->name, side->recording.gaps.front()),
                 .isVerbatim = true});
        }
    }
    report.notes.push_back(
        {.text = fmt::format("The wall time went from {} to {}.",
                             formatTime(TimeSpan{0, before.recording.wallNs}.microseconds()),
                             formatTime(TimeSpan{0, after.recording.wallNs}.microseconds()))});
    report.tables.push_back(tableOf(rows));
    return comparison;
}

std::vector<Report> sectionsOf(const Recording& recording, const TimeUse& use) {
    std::vector<Report> sections{summaryOf(recording, use), tablesOf(use)};
    for (const Note& finding : notesOnFindings(findingsOf(recording))) {
        sections.push_back({.notes = {finding}});
    }
    return sections;
}

} // namespace kernelscope
