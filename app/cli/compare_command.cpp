// The command `compare`, which judges the times in a new file against those in an old one. It runs nothing. A
// Change is the verdict on one job or kernel, and the gate turns all the changes into a pass or a fail for
// CI. With --devices it judges nothing, and sets devices side by side.

#include "answers/recording_report.hpp"
#include "change_report.hpp"
#include "device_comparison.hpp"
#include "formats/results_file.hpp"
#include "recording/recording_reader.hpp"

namespace kernelscope {
namespace {

struct CompareArguments {
    std::vector<std::string> files;
    bool comparesDevices = false;
    std::string csv;
    GateOptions gate;

    [[nodiscard]] const std::string& before() const { return files.front(); }
    [[nodiscard]] const std::string& after() const { return files.back(); }
};

std::vector<const Result*> addressesOf(const std::deque<Result>& rows) {
    std::vector<const Result*> addresses;
    for (const Result& row : rows) {
        addresses.push_back(&row);
    }
    return addresses;
}

ExitStatus compareTwoRecordings(const CompareArguments& arguments, double threshold) {
    const Recording before = readRecording(arguments.before());
    const Recording after = readRecording(arguments.after());
    const auto [report, changes, passesGate] = comparisonOf(
        {arguments.before(), before}, {arguments.after(), after}, threshold, arguments.gate.isStrict);
    printChanges(report, changes, arguments.gate);
    const auto isOneSided = [](const Change& change) {
        return change.kind == ChangeKind::OnlyOld || change.kind == ChangeKind::OnlyNew;
    };
    if (std::ranges::all_of(changes, isOneSided)) {
        // Nothing was compared, so there is no verdict to print. The caveats may explain why.
        printSummary({.caveats = report.caveats, .notes = report.notes});
        throw InputError("{} and {} have no kernel or transfer in common", arguments.before(),
                         arguments.after());
    }
    printSummary(report);
    return exitStatusOf(passesGate);
}

ExitStatus compareTwoResultsFiles(const CompareArguments& arguments, double threshold) {
    const ResultsFile before = readResultsFile(arguments.before());
    const ResultsFile after = readResultsFile(arguments.after());
    const std::vector<Change> changes =
        compareRuns(addressesOf(before.rows), addressesOf(after.rows), threshold);
    const JudgedChanges judged{changes, threshold, arguments.gate.isStrict};
    Report report = reportOf(judged);
    report.tables.push_back(tableOf(changes));
    printChanges(report, changes, arguments.gate);
    // A regression check that compared nothing must not pass.
    if (std::ranges::none_of(changes, &Change::isMatched)) {
        std::string problem =
            fmt::format("{} and {} have no job in common", arguments.before(), arguments.after());
        if (!after.rows.empty() && after.rows.front().isFromJobFile) {
            problem += "; rows match only if their job files have the same name";
        }
        throw InputError("{}", problem);
    }
    printSummary(report);
    return exitStatusOf(judged.passesGate());
}

ExitStatus compare(const CompareArguments& arguments) {
    if (arguments.comparesDevices) {
        return compareDevices(arguments.files, arguments.gate, arguments.csv);
    }
    if (arguments.files.size() != 2) {
        throw InputError(
            "give an old and a new file, or --devices to set the devices of any files side by side");
    }
    const double threshold = arguments.gate.thresholdPercent();
    if (lowerCase(arguments.before()).ends_with(".toml")) {
        throw InputError("{} is a job file; `kernelscope-cli versus` compares those", arguments.before());
    }
    if (isRecordingFile(arguments.before()) || isRecordingFile(arguments.after())) {
        return compareTwoRecordings(arguments, threshold);
    }
    return compareTwoResultsFiles(arguments, threshold);
}

} // namespace

Command addCompareCommand(CLI::App& program) {
    CLI::App& command =
        addSubcommand(program, "compare", "Compare two results files or recordings; exit 1 on a regression",
                      "old.csv new.csv --threshold 3\nmain.csv branch.csv --strict --markdown\n--devices "
                      "laptop.csv server.csv h100 --csv table.csv");
    const auto arguments = std::make_shared<CompareArguments>();
    command
        .add_option("FILES", arguments->files,
                    "the baseline and then the results to judge, as CSV, JSON or recordings")
        ->required();
    arguments->gate.addTo(command);
    CLI::Option* devices =
        command
            .add_flag("--devices", arguments->comparesDevices,
                      "set the devices of one file or more side by side; h100 and h200 are built in")
            ->excludes("--threshold", "--strict");
    command.add_option("--csv", arguments->csv, "save the table of devices; - is standard output")
        ->option_text("FILE")
        ->needs(devices);
    return {&command, [arguments] { return compare(*arguments); }};
}

} // namespace kernelscope
