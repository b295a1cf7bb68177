#include "analysis/findings.hpp"
#include "analysis/sample_review.hpp"
#include "analysis/timeline.hpp"
#include "commands.hpp"
#include "formats/files.hpp"
#include "formats/results_file.hpp"
#include "runs/chrome_trace.hpp"
#include "text_table.hpp"

namespace kernelscope {
namespace {

struct ExplainArguments {
    std::string path;
    std::string row;
    std::string show;
    std::string trace;
};

void printTimeline(const Result& row) {
    constexpr double barWidth = 40;
    const Timeline timeline = Timeline::of(row);
    if (timeline.entries.empty()) {
        return;
    }
    const double totalUs = std::max(timeline.entries.back().span.endUs(), 1e-9);
    const auto characters = [&](double microseconds) {
        return static_cast<std::size_t>(std::min(microseconds / totalUs, 1.0) * barWidth);
    };
    TextTable table({{"  Timeline"}, {"Start µs", true}, {"µs", true}, {""}});
    std::vector<std::vector<std::string>> lines;
    lines.reserve(timeline.entries.size());
    for (const auto& [kind, span] : timeline.entries) {
        lines.push_back(
            {"  " + span.name, formatRounded(span.startUs), formatRounded(span.durationUs),
             std::string(characters(span.startUs), ' ') +
                 std::string(characters(span.durationUs) + 1, kind == Timeline::Kind::Gap ? '.' : '#')});
    }
    fmt::print("{}", table.whole(lines));
}

void printSamples(const Result& row) {
    if (row.timing && row.timing->samplesUs.size() > 1) {
        fmt::print("  {} samples from {} to {} µs, median {}.\n", row.timing->samplesUs.size(),
                   formatRounded(row.minUs.value_or(0)), formatRounded(row.maxUs.value_or(0)),
                   formatRounded(row.medianUs.value_or(0)));
        for (const std::string& remark : reviewSamples(row.timing->samplesUs).remarks()) {
            fmt::print("  {}\n", remark);
        }
    }
}

void printExplanation(const Result& row, std::size_t number) {
    fmt::print("{}\n", printable(fmt::format("Row {}: {} on {}: {}", number, row.label(), row.device,
                                             nameOf(row.status))));
    for (const std::string& line : {row.dispatchText(), row.message}) {
        fmt::print("{}", line.empty() ? "" : "  " + printable(line) + '\n');
    }
    for (const Finding& finding : findingsOf(row)) {
        fmt::print("  {}. {}\n", finding.headline, finding.reason);
    }
    if (const MismatchMap* map = row.mismatch.get()) {
        std::string picture(divideRoundingUp(map->wrong.size(), 3), MismatchMap::right);
        for (std::size_t bin = 0; bin < map->wrong.size(); ++bin) {
            char& mark = picture[bin / 3];
            mark = map->wrong[bin] > 0 || mark == MismatchMap::differs ? MismatchMap::differs
                   : map->unwritten[bin] > 0                           ? MismatchMap::missing
                                                                       : mark;
        }
        fmt::print("  From first to last element (x wrong, u unwritten): {}\n", picture);
    }
    printTimeline(row);
    printSamples(row);
    for (const auto& [label, value] : row.build ? buildProperties(*row.build) : RunRecord::Properties()) {
        fmt::print("  {}: {}\n", printable(label), printable(value));
    }
}

void printPart(const Result& row, const std::string& part) {
    if (part == "samples" ? !row.timing : !row.build) {
        throw InputError("the file does not hold this row's {}; `run --json` keeps it", part);
    }
    if (part == "samples") {
        return fmt::print("{}\n", fmt::join(row.timing->samplesUs, "\n"));
    }
    const std::map<std::string, std::string> texts{
        {"source", row.build->source}, {"log", row.build->log}, {"ptx", row.build->ptx}};
    if (texts.at(part).empty()) {
        fmt::print(stderr, "The driver gave no {}.\n", part);
    }
    fmt::print("{}", printable(texts.at(part)));
}

ExitStatus explain(const ExplainArguments& arguments) {
    std::deque<Result> rows = readResultsFile(arguments.path).rows;
    std::size_t number = 1;
    if (!arguments.row.empty()) {
        number = inContext(Option{"--row"}, [&] { return parseCount(arguments.row); });
        if (number == 0 || number > rows.size()) {
            throw InputError(Option{"--row"}, "there is no row {}; {} has {}", number, arguments.path,
                             rows.size());
        }
        rows = {rows[number - 1]};
    }
    if (!arguments.show.empty() && rows.size() != 1) {
        throw InputError("--show prints a part of one row; pick one of the {} with --row", rows.size());
    }
    if (!arguments.trace.empty()) {
        requireReplaceableTrace(arguments.trace);
        writeFileAtomically(arguments.trace, formatChromeTrace(rows));
    }
    for (const Result& row : rows) {
        fmt::print("{}", &row == &rows.front() ? "" : "\n");
        arguments.show.empty() ? printExplanation(row, number++) : printPart(row, arguments.show);
    }
    return Success;
}

} // namespace

Command addExplainCommand(CLI::App& program) {
    CLI::App& command = addSubcommand(program, "explain", "Say where the time of saved results goes",
                                      "results.json\nresults.json --row 3 --show ptx");
    const auto arguments = std::make_shared<ExplainArguments>();
    command.add_option("FILE", arguments->path, "results from --json, or with less detail from --csv")
        ->required();
    command.add_option("--row", arguments->row, "only this row, counted from 1")->option_text("N");
    command.add_option("--show", arguments->show, "print the row's source, log, ptx or samples instead")
        ->transform(CLI::IsMember({"source", "log", "ptx", "samples"}, CLI::ignore_case))
        ->option_text("PART");
    addOutputFile(command, "--trace", arguments->trace,
                  "write the timelines as a Chrome trace, for Perfetto");
    return {&command, [arguments] { return explain(*arguments); }};
}

} // namespace kernelscope
