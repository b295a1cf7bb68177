#include "lines_printer.hpp"

#include "formats/json_values.hpp"
#include "inspect/lines/line_findings.hpp"
#include "inspect/lines/line_weights.hpp"
#include "inspect/lines/line_words.hpp"
#include "text_table.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// Lighter lines are left out of the table unless they use memory or a barrier.
constexpr double lightestShownLine = 0.005;
constexpr qsizetype widestCode = 90;

std::string perWave(double count, const LineCost& line) {
    const double mean = count / line.waves;
    return count == 0  ? ""
           : mean < 10 ? fmt::format("{:.2g}", std::round(100 * mean) / 100)
                       : withThousands(static_cast<std::uint64_t>(std::round(mean)));
}

std::string percentText(double share) {
    return fmt::format("{:.0f}%", 100 * share);
}

std::string tableOfFile(const LineCosts& costs, const std::string& file) {
    const bool hasStalls = costs.source == CostSource::Hardware;
    const double total = totalWeightOf(costs);
    std::vector<std::vector<std::string>> rows;
    for (const LineCost& line : costs.lines) {
        const double share = weightOf(costs, line) / total;
        if (line.place.file != file ||
            (share < lightestShownLine && line.accesses.empty() && line.barriers == 0)) {
            continue;
        }
        const QString code = QString::fromStdString(costs.codeAt(line.place)).simplified();
        const std::vector<Stall> stalls = stallsOf({&line, 1});
        rows.push_back({fmt::to_string(line.place.line), percentText(share),
                        percentText(costs.activeShare(line)), perWave(line.instructions, line),
                        perWave(line.barriers, line), stalls.empty() ? "" : stalls.front().reason,
                        (code.size() > widestCode ? code.left(widestCode - 1) + "…" : code).toStdString()});
        for (const AccessCost& access : line.accesses) {
            rows.push_back({"", "", "", "", "", "", "  " + describeAccess(access)});
        }
    }
    std::vector<TextTable::Heading> headings{{"Line", true},
                                             {hasStalls ? "Time" : "Cost", true},
                                             {"Lanes", true},
                                             {"Instr.", true},
                                             {"Barriers", true},
                                             {"Waits for"},
                                             {file}};
    if (!hasStalls) {
        headings.erase(headings.end() - 2);
        std::ranges::for_each(rows, [](auto& row) { row.erase(row.end() - 2); });
    }
    return rows.empty() ? "" : '\n' + TextTable(headings).whole(rows);
}

std::string describeCounters(const Result& row) {
    const LineCosts& costs = *row.costs;
    std::string text = fmt::format("Its output {}.\n\n", row.status == Status::Passed
                                                             ? "passed validation"
                                                             : "equals OpenCL's, which nothing validates");
    std::vector<std::vector<std::string>> rows;
    double read = 0;
    double written = 0;
    for (const CostedLaunch& launch : costs.launches) {
        const LaunchCounters counters = launch.counters.value_or(LaunchCounters());
        rows.push_back(
            {launch.kernel + (launch.repeats > 1 ? fmt::format(" ({} times)", launch.repeats) : ""),
             formatTime(counters.timeUs), counters.openclUs > 0 ? formatTime(counters.openclUs) : "",
             percentText(counters.l1HitPercent / 100), percentText(counters.l2HitPercent / 100),
             fmt::format("{:.0f}", counters.registers),
             fmt::format("{:.0f}% of a possible {:.0f}%{}{}", counters.occupancyPercent,
                         counters.possibleOccupancyPercent,
                         counters.occupancyLimit.empty() ? "" : ", limited by ", counters.occupancyLimit)});
        read += counters.readBytes * real(launch.repeats);
        written += counters.writtenBytes * real(launch.repeats);
    }
    text += TextTable({{"Launch"},
                       {"CUDA", true},
                       {"OpenCL", true},
                       {"L1 hits", true},
                       {"L2 hits", true},
                       {"Registers", true},
                       {"Occupancy"}})
                .whole(rows);
    text += fmt::format("\nThe GPU read {} MB of its memory and wrote {} MB", formatRounded(read / 1e6),
                        formatRounded(written / 1e6));
    if (const double bytes = real(row.bytes.value_or(0)); bytes > 0) {
        text += fmt::format(", {:.2f} times the job's {} MB", (read + written) / bytes,
                            formatRounded(bytes / 1e6));
    }
    std::vector<std::string> waits;
    for (const Stall& stall : stallsOf(costs.lines)) {
        if (const double share = stall.samples / totalWeightOf(costs); share >= 0.05) {
            waits.push_back(fmt::format("{} ({})", stall.reason, percentText(share)));
        }
    }
    return text +
           (waits.empty() ? ".\n" : fmt::format(".\nThe waves wait for {}.\n", fmt::join(waits, ", ")));
}

QJsonValue wholeNumber(double count) {
    return std::round(count);
}

QJsonObject accessJson(const AccessCost& access) {
    QJsonObject object{{"space", json(nameOf(access.space))},
                       {"operation", json(nameOf(access.operation))},
                       {"array", access.array.empty() ? QJsonValue() : json(access.array)},
                       {"requests", wholeNumber(access.requests)},
                       {"transactions", wholeNumber(access.transactions)},
                       {"ideal", wholeNumber(access.ideal)}};
    if (access.meetings > 0) {
        object["lanes_meeting"] = std::round(100 * access.meetings / access.requests) / 100;
    }
    return object;
}

QJsonValue shareJson(double share) {
    return std::round(1e4 * share) / 1e4;
}

QJsonObject lineJson(const LineCosts& costs, const LineCost& line, double totalWeight) {
    QJsonObject object{{"file", json(line.place.file)},
                       {"line", json(line.place.line)},
                       {"weight", shareJson(weightOf(costs, line) / totalWeight)},
                       {"active_share", shareJson(costs.activeShare(line))},
                       {"instructions", wholeNumber(line.instructions)},
                       {"barriers", wholeNumber(line.barriers)},
                       {"accesses", jsonList(line.accesses, accessJson)}};
    if (costs.source == CostSource::Hardware) {
        QJsonObject stalls;
        for (const Stall& stall : line.stalls) {
            stalls[QString::fromStdString(stall.reason)] = wholeNumber(stall.samples);
        }
        object["stalls"] = stalls;
    }
    return object;
}

QJsonObject launchJson(const CostedLaunch& launch) {
    QJsonObject object{{"kernel", json(launch.kernel)},
                       {"repeats", json(launch.repeats)},
                       {"groups", json(launch.groups)},
                       {"group_size", json(launch.groupSize)},
                       {"groups_seen", json(launch.seenGroups)}};
    if (const auto& counters = launch.counters) {
        object["counters"] = QJsonObject{{"cuda_us", counters->timeUs},
                                         {"opencl_us", counters->openclUs},
                                         {"occupancy_percent", counters->occupancyPercent},
                                         {"possible_occupancy_percent", counters->possibleOccupancyPercent},
                                         {"occupancy_limit", json(counters->occupancyLimit)},
                                         {"registers", counters->registers},
                                         {"read_bytes", counters->readBytes},
                                         {"written_bytes", counters->writtenBytes},
                                         {"l1_hit_percent", counters->l1HitPercent},
                                         {"l2_hit_percent", counters->l2HitPercent}};
    }
    return object;
}

} // namespace

std::string linesAsText(const Result& row) {
    const LineCosts& costs = *row.costs;
    const bool isMeasured = costs.source == CostSource::Hardware;
    std::string text = fmt::format("{}{}{}, {}{}\n{}{}", row.label(), row.settings().empty() ? "" : " ",
                                   formatParameters(row.settings()), row.dispatchText(),
                                   isMeasured ? ", on " + row.device : "", describeOrigin(costs),
                                   isMeasured ? ' ' + describeCounters(row) : "\n");
    for (const Diagnostic& caveat : costs.caveats) {
        text += fmt::format("Note: {}.\n", caveat.describe());
    }
    const std::vector<LineFinding> findings = findingsOf(costs);
    text += findings.empty() ? "\nNo flaw worth mending was found in what was counted.\n"
                             : "\nFindings, with the share of the modelled cost that each could save:\n";
    for (const LineFinding& finding : findings) {
        text += fmt::format("{:>5}  {}\n", percentText(finding.weight), finding.text(onlyFileOf(costs)));
    }
    std::string file;
    for (const LineCost& line : costs.lines) {
        text += std::exchange(file, line.place.file) != line.place.file ? tableOfFile(costs, file) : "";
    }
    return text;
}

std::string linesAsJson(const Result& row) {
    const LineCosts& costs = *row.costs;
    const double total = totalWeightOf(costs);
    const QJsonObject object{
        {"version", 1},
        {"source", json(nameOf(costs.source))},
        {"job", json(row.label())},
        {"settings", json(formatParameters(row.settings()))},
        {"dispatch", json(row.dispatchText())},
        {"status", json(nameOf(row.status))},
        {"bytes", row.bytes ? json(*row.bytes) : QJsonValue()},
        {"wave", json(costs.wave)},
        {"launches", jsonList(costs.launches, launchJson)},
        {"lines", jsonList(costs.lines, [&](const LineCost& line) { return lineJson(costs, line, total); })},
        {"findings", jsonList(findingsOf(costs),
                              [&](const LineFinding& finding) {
                                  return QJsonObject{{"file", json(finding.place.file)},
                                                     {"line", json(finding.place.line)},
                                                     {"kind", json(nameOf(finding.kind))},
                                                     {"weight", shareJson(finding.weight)},
                                                     {"text", json(finding.text(onlyFileOf(costs)))}};
                              })},
        {"notes", jsonList(costs.caveats, [](const Diagnostic& caveat) { return json(caveat.describe()); })}};
    return jsonText(object);
}

} // namespace kernelscope
