#include "report_printer.hpp"

#include "recording/control/recorded_run.hpp"
#include "recording/program_findings.hpp"
#include "text_table.hpp"

namespace kernelscope {
namespace {

std::string tableOf(std::span<const char* const> titles, const std::vector<TimeUse::Row>& rows,
                    const TimeUse& use) {
    std::vector<TextTable::Heading> headings;
    for (const std::string title : titles) {
        headings.push_back({title, !headings.empty() && title != kernelTitles.back()});
    }
    std::vector<std::vector<std::string>> lines;
    std::ranges::transform(rows, std::back_inserter(lines),
                           [&](const TimeUse::Row& row) { return cellsOf(row, use); });
    return rows.empty() ? "" : '\n' + TextTable(headings).whole(lines);
}

} // namespace

std::string formatSummary(const Recording& recording, const TimeUse& use) {
    constexpr double barWidth = 40;
    std::string text =
        fmt::format("{} ran for {}.\n", recording.command.empty() ? "The program" : recording.command.front(),
                    formatTime(use.range.microseconds()));
    if (const std::string reason = whyNothingWasSeen(recording); !reason.empty()) {
        text += "Nothing was recorded. " + reason + '\n';
    } else {
        for (std::size_t part = 0; part < use.partsUs.size(); ++part) {
            const double percent = use.percentOf(use.partsUs.at(part));
            const std::string bar(static_cast<std::size_t>(std::lround(percent * barWidth / 100)), '#');
            text += fmt::format("  {:<9} {:>9} {:>5.1f}%{}\n", TimeUse::partNames.at(part),
                                formatTime(use.partsUs.at(part)), percent, bar.empty() ? "" : "  " + bar);
        }
    }
    if (!recording.gaps.empty()) {
        text += fmt::format("The recording is incomplete: {}.\n", fmt::join(recording.gaps, "; "));
    }
    return printable(text);
}

std::string formatDetails(const Recording& recording, const TimeUse& use) {
    std::string text = tableOf(kernelTitles, use.kernels, use) + tableOf(otherTitles, use.others, use);
    for (int number = 0; const ProgramFinding& finding : findingsOf(recording)) {
        text += fmt::format("\n{}. {}{}\n   {}\n   {}\n", ++number, finding.headline,
                            finding.stakeUs > 0 ? ", up to " + formatTime(finding.stakeUs) : "",
                            finding.evidence, finding.advice);
    }
    return printable(text);
}

} // namespace kernelscope
