// The commands record, report and apply.

#include "answers/recording_report.hpp"
#include "application_run.hpp"
#include "recording/exports.hpp"
#include "recording/recording_reader.hpp"
#include "report/formats.hpp"
#include "runs/chrome_trace.hpp"

#include <filesystem>

namespace kernelscope {
namespace {

/// What a shell exits with if it cannot start a program.
constexpr int cannotStartStatus = 127;
/// Reading a larger recording would keep the user waiting, and take much memory.
constexpr std::uintmax_t largestSummarised = 128 * MiB;

void sayWhatWasOverridden(const std::vector<Override>& overrides, const Recording& recording) {
    for (std::size_t index = 0; index < overrides.size(); ++index) {
        const std::string name = overrides[index].launches.describe();
        if (const std::uint32_t count = recording.matches.at(index); count > 0) {
            say("changed {} {} of {}", withThousands(count), count == 1 ? "launch" : "launches", name);
        }
        if (recording.notes.contains(index)) {
            say("{}{} ran unchanged, because {}",
                recording.matches.at(index) > 0 ? "the other launches of " : "", name,
                recording.notes.at(index));
        } else if (recording.matches.at(index) == 0) {
            say("no launch matched the override for {}", name);
        }
    }
}

ProgramEnd runAndTell(const RecordedRun::Setup& setup) {
    const RecordedRun run(setup);
    try {
        std::error_code ignored;
        if (std::filesystem::file_size(run.recordingPath(), ignored) <= largestSummarised || ignored) {
            const Recording recording = readRecording(run.recordingPath());
            sayWhatWasOverridden(setup.overrides, recording);
            fmt::print(stderr, "{}",
                       setup.recordsCalls
                           ? "kernelscope: " + formatText(summaryOf(recording, timeUseOf(recording)), "  ")
                           : "");
        }
        if (setup.recordsCalls) {
            say("for the details, run: kernelscope-cli report {}", shellWord(run.recordingPath()));
        }
    } catch (const std::exception& error) {
        say("{}", error.what()); // The program's own status matters more.
    }
    return run.end();
}

[[noreturn]] void runAndEndAlike(const RecordedRun::Setup& setup) {
    ProgramEnd end{cannotStartStatus};
    try {
        end = runAndTell(setup);
    } catch (const CannotStart& error) {
        say("{}", error.what());
    }
    endAs(end);
}

struct RecordArguments {
    std::string output;
    std::string overrides;
};

[[noreturn]] void record(const RecordArguments& arguments, const Application& application) {
    RecordedRun::Setup setup{startOf(application), arguments.output};
    setup.program.watchesOrphans = true;
    if (setup.recordingPath.empty()) {
        setup.recordingPath = std::filesystem::path(application.front()).filename().string() + ".ksr";
    }
    requireReplaceable(setup.recordingPath, "a recording",
                       [](QFile& old) { return isRecordingFile(old.fileName().toStdString()); });
    setup.overrides = arguments.overrides.empty() ? setup.overrides : readOverrides(arguments.overrides);
    runAndEndAlike(setup);
}

struct ReportArguments {
    std::string path;
    std::string csv;
    std::string trace;
};

void report(const ReportArguments& arguments, bool asJson) {
    requireReplaceableReport(arguments.csv == "-" ? "" : arguments.csv);
    requireReplaceableTrace(arguments.trace);
    if (asJson && arguments.csv == "-") {
        throw InputError("--json and --csv - would both write to standard output");
    }
    const Recording recording = readRecording(arguments.path);
    const TimeUse use = timeUseOf(recording);
    if (!arguments.trace.empty()) {
        writeTrace(arguments.trace, recording);
    }
    if (arguments.csv == "-") {
        return fmt::print("{}", formatReportCsv(use));
    }
    if (!arguments.csv.empty()) {
        writeFileAtomically(arguments.csv, formatReportCsv(use));
    }
    fmt::print("{}", asJson ? formatReportJson(recording, use) : formatText(sectionsOf(recording, use)));
}

} // namespace

Command addRecordCommand(CLI::App& program, const Application& application) {
    CLI::App& command =
        addSubcommand(program, "record", "Run any program, and record what it does with OpenCL",
                      "-- ./my-program --its-option\n--output blur.ksr -- python3 blur.py");
    const auto arguments = std::make_shared<RecordArguments>();
    addApplicationArgument(command);
    command.add_option("-o,--output", arguments->output, "the recording (default: PROGRAM.ksr)")
        ->option_text("FILE");
    command.add_option("--overrides", arguments->overrides, "change its launches, as apply does")
        ->option_text("FILE");
    return {&command, [arguments, &application]() -> ExitStatus { record(*arguments, application); }};
}

Command addReportCommand(CLI::App& program) {
    CLI::App& command = addSubcommand(program, "report", "Say where the time of a recorded program went",
                                      "blur.ksr\nblur.ksr --trace blur.json");
    const auto arguments = std::make_shared<ReportArguments>();
    command.add_option("RECORDING", arguments->path, "a file from record")->required();
    addOutputFile(command, "--csv", arguments->csv, "write the tables as CSV; - is standard output");
    addOutputFile(command, "--trace", arguments->trace, "write the timeline as a Chrome trace");
    return addListing(command, [arguments](bool asJson) { report(*arguments, asJson); });
}

Command addApplyCommand(CLI::App& program, const Application& application) {
    CLI::App& command = addSubcommand(program, "apply", "Run a program with other groups or edited kernels",
                                      "overrides.toml -- ./my-program");
    const auto path = std::make_shared<std::string>();
    command.add_option("OVERRIDES", *path, "a file from `tune -- PROGRAM`, or your own")->required();
    addApplicationArgument(command);
    return {&command, [path, &application]() -> ExitStatus {
                runAndEndAlike({.program = startOf(application),
                                .recordsCalls = false,
                                .overrides = readOverrides(*path)});
            }};
}

} // namespace kernelscope
