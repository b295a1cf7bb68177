// Words what each line of a kernel's source costs. The costs come from one of two sources: the simulator,
// which models cycles, or NVIDIA's hardware counters, which sample where the waves are and why they wait. The
// counters can be read only under CUDA, so those launches have a CUDA time beside their OpenCL time.

#include "answers/lines_report.hpp"

#include "analysis/findings.hpp"
#include "inspect/lines/line_findings.hpp"
#include "inspect/lines/line_weights.hpp"
#include "inspect/lines/line_words.hpp"

#include <QString>

#include <cmath>

namespace kernelscope {
namespace {

/// A line with a smaller share of the cost is left out of the table, unless it uses memory or a barrier.
constexpr double lightestShownLine = 0.005;
/// A stall is a reason why waves wait, as sampled by the hardware. One with a smaller share of the samples
/// than this is not named.
constexpr double rarestNamedStall = 0.05;

/// `count` divided by all waves of the launches that ran the line, even waves that skipped it. Empty if
/// `count` is 0.
std::string perWave(double count, const LineCost& line) {
    if (count == 0) {
        return "";
    }
    const double mean = count / line.waves;
    if (mean < 10) {
        // Two significant digits. Rounding to hundredths first keeps a tiny mean from getting an exponent.
        return fmt::format("{:.2g}", std::round(100 * mean) / 100);
    }
    return withThousands(static_cast<std::uint64_t>(std::round(mean)));
}

std::string percentText(double share) {
    return fmt::format("{:.0f}%", 100 * share);
}

std::string codeOfLine(const LineCosts& costs, const LineCost& line) {
    constexpr qsizetype widestCode = 90;
    QString code = QString::fromStdString(costs.codeAt(line.place)).simplified();
    if (code.size() > widestCode) {
        code = code.left(widestCode - 1) + "…";
    }
    return code.toStdString();
}

std::string commonestStallOf(const LineCost& line) {
    const std::vector<Stall> stalls = stallsOf({&line, 1});
    if (stalls.empty()) {
        return "";
    }
    return stalls.front().reason;
}

/// A row for each line, and below it a row for each of its memory accesses. The columns are the line's share
/// of the whole cost, the share of lanes that were active in it, and its instructions and barriers per wave.
Table tableOfFile(const LineCosts& costs, const std::string& file) {
    const bool hasStalls = costs.source == CostSource::Hardware;
    Table table;
    for (const char* title : {"Line", hasStalls ? "Time" : "Cost", "Lanes", "Instr.", "Barriers"}) {
        table.columns.push_back({title, Table::Content::Numbers});
    }
    if (hasStalls) {
        table.columns.push_back({"Waits for", Table::Content::Words});
    }
    // The last column holds the code, and has the file's name as its title.
    table.columns.push_back({file});

    // A line's weight is its samples on the hardware, and its modelled cycles in the simulator. The total is
    // over all files, and is at least 1.
    const double totalWeight = totalWeightOf(costs);
    for (const LineCost& line : costs.lines) {
        const double share = weightOf(costs, line) / totalWeight;
        const bool isNegligible = share < lightestShownLine && line.accesses.empty() && line.barriers == 0;
        if (line.place.file != file || isNegligible) {
            continue;
        }
        std::vector<std::string> cells{fmt::to_string(line.place.line), percentText(share),
                                       percentText(costs.activeShare(line)), perWave(line.instructions, line),
                                       perWave(line.barriers, line)};
        if (hasStalls) {
            cells.push_back(commonestStallOf(line));
        }
        cells.push_back(codeOfLine(costs, line));
        table.rows.push_back({cells});
        for (const AccessCost& access : line.accesses) {
            std::vector<std::string> cellsOfAccess(table.columns.size());
            cellsOfAccess.back() = "  " + describeAccess(access);
            table.rows.push_back({cellsOfAccess});
        }
    }
    return table;
}

/// A row for each launch, with its times under CUDA and under OpenCL, and the hardware's counters.
Table tableOfCounters(const LineCosts& costs) {
    Table table{{{"Launch"}}};
    for (const char* title : {"CUDA", "OpenCL", "L1 hits", "L2 hits", "Registers"}) {
        table.columns.push_back({title, Table::Content::Numbers});
    }
    table.columns.push_back({"Occupancy", Table::Content::Words});
    for (const CostedLaunch& launch : costs.launches) {
        const LaunchCounters counters = launch.counters.value_or(LaunchCounters());
        std::string name = launch.kernel;
        if (launch.repeats > 1) {
            name += fmt::format(" ({} times)", launch.repeats);
        }
        std::string openclTime;
        if (counters.openclUs > 0) {
            openclTime = formatTime(counters.openclUs);
        }
        std::string occupancy = fmt::format("{:.0f}% of a possible {:.0f}%", counters.occupancyPercent,
                                            counters.possibleOccupancyPercent);
        if (!counters.occupancyLimit.empty()) {
            occupancy += ", limited by " + counters.occupancyLimit;
        }
        table.rows.push_back(
            {{name, formatTime(counters.timeUs), openclTime, percentText(counters.l1HitPercent / 100),
              percentText(counters.l2HitPercent / 100), fmt::format("{:.0f}", counters.registers),
              occupancy}});
    }
    return table;
}

/// Compares the bytes that the GPU really moved with those that the job declares.
Note noteOnTraffic(const LineCosts& costs, double jobBytes) {
    double read = 0;
    double written = 0;
    for (const CostedLaunch& launch : costs.launches) {
        if (launch.counters) {
            read += launch.counters->readBytes * real(launch.repeats);
            written += launch.counters->writtenBytes * real(launch.repeats);
        }
    }
    std::string text = fmt::format("The GPU read {} MB of its memory and wrote {} MB",
                                   formatRounded(read / 1e6), formatRounded(written / 1e6));
    if (jobBytes > 0) {
        text += fmt::format(", {:.2f} times the job's {} MB", (read + written) / jobBytes,
                            formatRounded(jobBytes / 1e6));
    }
    return {.text = text + '.'};
}

/// Names the common reasons why waves wait. Empty if no reason is common.
Note noteOnStalls(const LineCosts& costs) {
    std::vector<std::string> reasons;
    for (const Stall& stall : stallsOf(costs.lines)) {
        // On the hardware, a line's weight is its number of samples, so the total counts all samples.
        const double share = stall.samples / totalWeightOf(costs);
        if (share >= rarestNamedStall) {
            reasons.push_back(fmt::format("{} ({})", stall.reason, percentText(share)));
        }
    }
    if (reasons.empty()) {
        return {};
    }
    return {.text = fmt::format("The waves wait for {}.", fmt::join(reasons, ", "))};
}

/// The findings, each after the share of the cost that mending it could save. The table has no titles.
Report reportOfFlaws(const LineCosts& costs) {
    Table table{{{"", Table::Content::Numbers}, {""}}};
    for (const LineFinding& finding : findingsOf(costs)) {
        table.rows.push_back(
            {{fmt::format("{:>5}", percentText(finding.weight)), finding.text(onlyFileOf(costs))}});
    }
    if (table.rows.empty()) {
        return {.tone = Tone::Good, .headline = noFlawFound};
    }
    return {.tone = Tone::Caution,
            .headline = "Findings, with the share of the modelled cost that each could save:",
            .tables = {table}};
}

} // namespace

Report originOf(const LineCosts& costs) {
    Report report{.notes = {{.text = describeOrigin(costs)}}};
    for (const Diagnostic& caveat : costs.caveats) {
        report.notes.push_back({.headline = "Note:", .text = caveat.describe() + '.', .isVerbatim = true});
    }
    return report;
}

std::vector<Note> notesOnCounters(const Result& row) {
    std::vector<Note> notes;
    const Table table = tableOfCounters(*row.costs);
    for (const Table::Row& launch : table.rows) {
        std::vector<std::string> parts;
        for (std::size_t column = 1; column < table.columns.size(); ++column) {
            if (!launch.cells[column].empty()) {
                parts.push_back(table.columns[column].title + ' ' + launch.cells[column]);
            }
        }
        notes.push_back({launch.cells.front() + ':', fmt::format("{}.", fmt::join(parts, "; "))});
    }
    notes.push_back(noteOnTraffic(*row.costs, real(row.bytes.value_or(0))));
    notes.push_back(noteOnStalls(*row.costs));
    return notes;
}

void addLeadingFinding(Report& report, const LineCosts& costs, std::string_view mainFile) {
    const std::vector<LineFinding> findings = findingsOf(costs);
    if (findings.empty()) {
        return;
    }
    const LineFinding& leading = findings.front();
    Note note{.headline = fmt::format("On a GPU: {}, could save {:.0f}%", flawInWords(leading.kind),
                                      100 * leading.weight),
              .text = leading.text(mainFile),
              .isVerbatim = true};
    std::erase(note.text, '`'); // The wording marks code with backquotes.
    std::erase_if(report.notes, [](const Note& each) { return each.headline == belowCeilingVerdict; });
    // Only doubts about the measurement come before it.
    const auto place =
        std::ranges::find_if(report.notes, [](const Note& each) { return each.tone != Tone::Caution; });
    report.notes.insert(place, note);
}

std::vector<Report> sectionsOfLines(const Result& row) {
    const LineCosts& costs = *row.costs;
    Report origin = originOf(costs);
    origin.headline = row.label();
    if (!row.settings().empty()) {
        origin.headline += ' ' + formatParameters(row.settings());
    }
    origin.headline += ", " + row.dispatchText();

    std::vector<Report> sections;
    if (costs.source == CostSource::Hardware) {
        origin.headline += ", on " + row.device;
        if (row.status == Status::Passed) {
            origin.notes.front().text += " Its output passed validation.";
        } else {
            origin.notes.front().text += " Its output equals OpenCL's, which nothing validates.";
        }
        origin.tables.push_back(tableOfCounters(costs));
        sections.push_back(origin);
        sections.push_back(
            {.notes = {noteOnTraffic(costs, real(row.bytes.value_or(0))), noteOnStalls(costs)}});
    } else {
        sections.push_back(origin);
    }
    sections.push_back(reportOfFlaws(costs));

    // Add one table for each file. The lines are sorted by file, so a new name starts a new file.
    std::string file;
    for (const LineCost& line : costs.lines) {
        if (line.place.file != file) {
            file = line.place.file;
            sections.push_back({.tables = {tableOfFile(costs, file)}});
        }
    }
    return sections;
}

} // namespace kernelscope
