#include "change_report.hpp"
#include "formats/results_file.hpp"
#include "recording/recording_changes.hpp"
#include "recording/recording_reader.hpp"
#include "text_table.hpp"

namespace kernelscope {
namespace {

struct CompareArguments {
    std::string before;
    std::string after;
    GateOptions gate;
};

std::vector<const Result*> addressesOf(const std::deque<Result>& rows) {
    std::vector<const Result*> addresses;
    std::ranges::transform(rows, std::back_inserter(addresses), [](const Result& row) { return &row; });
    return addresses;
}

ExitStatus compareTwoRecordings(const CompareArguments& arguments, double threshold) {
    const auto read = [](const std::string& path) {
        Recording recording = readRecording(path);
        if (!recording.gaps.empty()) {
            fmt::print(stderr, "warning: {} is incomplete: {}\n", path, printable(recording.gaps.front()));
        }
        return recording;
    };
    const Recording before = read(arguments.before);
    const Recording after = read(arguments.after);
    ChangeTable table{recordedChangeTitles, 2};
    for (const auto& [change, cells] : compareRecordings(before, after, threshold)) {
        table.changes.push_back(change);
        table.lines.push_back(cells);
    }
    printChanges(table, arguments.gate);
    if (std::ranges::all_of(table.changes,
                            [](const Change& change) { return change.kind >= ChangeKind::OnlyOld; })) {
        throw InputError("{} and {} have no kernel or transfer in common", arguments.before, arguments.after);
    }
    return judgeChanges(table.changes, arguments.gate,
                        fmt::format(". The wall time went from {} to {}.",
                                    formatTime(TimeSpan{0, before.wallNs}.microseconds()),
                                    formatTime(TimeSpan{0, after.wallNs}.microseconds())));
}

ExitStatus compare(const CompareArguments& arguments) {
    const double threshold = arguments.gate.thresholdPercent();
    if (lowerCase(arguments.before).ends_with(".toml")) {
        throw InputError("{} is a job file; `kernelscope-cli versus` compares those", arguments.before);
    }
    if (isRecordingFile(arguments.before) || isRecordingFile(arguments.after)) {
        return compareTwoRecordings(arguments, threshold);
    }
    const ResultsFile before = readResultsFile(arguments.before);
    const ResultsFile after = readResultsFile(arguments.after);
    const auto table =
        ChangeTable::of(compareRuns(addressesOf(before.rows), addressesOf(after.rows), threshold));
    printChanges(table, arguments.gate);
    // A regression check that compared nothing must not pass.
    if (std::ranges::none_of(table.changes, &Change::isMatched)) {
        const bool isOfJobFile = !after.rows.empty() && after.rows.front().isFromJobFile;
        throw InputError("{} and {} have no job in common{}", arguments.before, arguments.after,
                         isOfJobFile ? "; rows match only if their job files have the same name" : "");
    }
    return judgeChanges(table.changes, arguments.gate);
}

} // namespace

Command addCompareCommand(CLI::App& program) {
    CLI::App& command =
        addSubcommand(program, "compare", "Compare two results files or recordings; exit 1 on a regression",
                      "old.csv new.csv --threshold 3\nmain.csv branch.csv --strict --markdown");
    const auto arguments = std::make_shared<CompareArguments>();
    command.add_option("OLD", arguments->before, "the baseline, as CSV, JSON or a recording")->required();
    command.add_option("NEW", arguments->after, "the results to judge")->required();
    arguments->gate.addTo(command);
    return {&command, [arguments] { return compare(*arguments); }};
}

} // namespace kernelscope
