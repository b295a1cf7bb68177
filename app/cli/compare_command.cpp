#include "analysis/changes.hpp"
#include "commands.hpp"
#include "formats/results_file.hpp"
#include "recording/recording_changes.hpp"
#include "recording/recording_reader.hpp"
#include "text_table.hpp"

namespace kernelscope {
namespace {

struct CompareArguments {
    std::string before;
    std::string after;
    std::string threshold = fmt::to_string(defaultThresholdPercent);
};

double parseThreshold(std::string text) {
    std::ranges::replace(text, ',', '.');
    const auto percent = parseNumber(text.substr(0, text.ends_with('%') ? text.size() - 1 : text.size()));
    if (!percent || !(*percent >= 0 && *percent <= 1e6L)) {
        throw InputError(Option{"--threshold"}, "{} is not a percentage of 0 or more, such as 5",
                         excerpt(text));
    }
    return static_cast<double>(*percent);
}

std::vector<const Result*> addressesOf(const std::deque<Result>& rows) {
    std::vector<const Result*> addresses;
    std::ranges::transform(rows, std::back_inserter(addresses), [](const Result& row) { return &row; });
    return addresses;
}

void printChanges(std::span<const char* const> titles, std::size_t firstNumericCell,
                  const std::vector<std::vector<std::string>>& lines) {
    std::vector<TextTable::Heading> headings;
    headings.reserve(titles.size());
    for (const char* title : titles) {
        headings.push_back({title, headings.size() >= firstNumericCell});
    }
    fmt::print("{}", printable(TextTable(headings).whole(lines)));
    std::fflush(stdout);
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
    std::vector<std::vector<std::string>> lines;
    std::vector<Change> changes;
    for (const auto& [kind, cells] : compareRecordings(before, after, threshold)) {
        lines.push_back(cells);
        changes.push_back({.kind = kind});
    }
    printChanges(recordedChangeTitles, 2, lines);
    if (std::ranges::all_of(changes,
                            [](const Change& change) { return change.kind >= ChangeKind::OnlyOld; })) {
        throw InputError("{} and {} have no kernel or transfer in common", arguments.before, arguments.after);
    }
    fmt::print(stderr, "{} (threshold {:g}%). The wall time went from {} to {}.\n", summariseChanges(changes),
               threshold, formatTime(TimeSpan{0, before.wallNs}.microseconds()),
               formatTime(TimeSpan{0, after.wallNs}.microseconds()));
    return std::ranges::any_of(changes, &Change::isRegression) ? JobFailed : Success;
}

ExitStatus compare(const CompareArguments& arguments) {
    const double threshold = parseThreshold(arguments.threshold);
    if (isRecordingFile(arguments.before) || isRecordingFile(arguments.after)) {
        return compareTwoRecordings(arguments, threshold);
    }
    const ResultsFile before = readResultsFile(arguments.before);
    const ResultsFile after = readResultsFile(arguments.after);
    const std::vector<Change> changes =
        compareRuns(addressesOf(before.rows), addressesOf(after.rows), threshold);

    std::vector<std::vector<std::string>> lines;
    std::ranges::transform(changes, std::back_inserter(lines), &Change::cells);
    printChanges(changeTitles, firstNumericChangeCell, lines);
    // A regression check that compared nothing must not pass.
    if (std::ranges::none_of(changes, &Change::isMatched)) {
        throw InputError("{} and {} have no job in common", arguments.before, arguments.after);
    }
    fmt::print(stderr, "{} (threshold {:g}%)\n", summariseChanges(changes), threshold);
    return std::ranges::any_of(changes, &Change::isRegression) ? JobFailed : Success;
}

} // namespace

Command addCompareCommand(CLI::App& program) {
    CLI::App& command =
        addSubcommand(program, "compare", "Compare two results files or recordings; exit 1 on a regression",
                      "old.csv new.csv --threshold 3");
    const auto arguments = std::make_shared<CompareArguments>();
    command.add_option("OLD", arguments->before, "the baseline, as CSV, JSON or a recording")->required();
    command.add_option("NEW", arguments->after, "the results to judge")->required();
    command
        .add_option("--threshold", arguments->threshold,
                    "the smallest change in time that counts (default: 5)")
        ->option_text("PERCENT");
    return {&command, [arguments] { return compare(*arguments); }};
}

} // namespace kernelscope
