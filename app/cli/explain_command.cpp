// The command `explain`. It reads a results file, and prints a report on each row, or else one of the texts
// that were saved with a row.

#include "answers/result_report.hpp"
#include "commands.hpp"
#include "formats/files.hpp"
#include "formats/results_file.hpp"
#include "report/formats.hpp"
#include "report/text_table.hpp"
#include "runs/chrome_trace.hpp"

namespace kernelscope {
namespace {

struct ExplainArguments {
    std::string path;
    std::string row; ///< The number of the only row to explain, counted from 1. Empty for all rows.
    std::string show;
    std::string trace;
};

void printExplanation(const Result& row, std::size_t number) {
    Report report = reportOf(row);
    report.headline =
        fmt::format("Row {}: {} on {}: {}", number, row.label(), row.device, nameOf(row.status));
    report.subject.clear(); // The headline now names the job and the device.
    fmt::print("{}{}", formatText(report, /*indent=*/"  "), formatText(detailsOf(row), /*indent=*/"  "));
}

/// `part` is a value of --show: "source", "log", "ptx" or "samples".
void printPart(const Result& row, const std::string& part) {
    bool isInFile = row.build != nullptr;
    if (part == "samples") {
        isInFile = row.timing != nullptr;
    }
    if (!isInFile) {
        throw InputError("the file does not hold this row's {}; `run --json` keeps it", part);
    }
    if (part == "samples") {
        fmt::print("{}\n", fmt::join(row.timing->samplesUs, "\n"));
        return;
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
    std::size_t number = 1; // The number in the file of the next row to be printed.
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
        // This throws if the path holds a file that is not a trace, so that a slip cannot overwrite it.
        requireReplaceableTrace(arguments.trace);
        writeFileAtomically(arguments.trace, formatChromeTrace(rows));
    }
    for (const Result& row : rows) {
        if (&row != &rows.front()) {
            fmt::print("\n");
        }
        if (arguments.show.empty()) {
            printExplanation(row, number);
        } else {
            printPart(row, arguments.show);
        }
        ++number;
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
