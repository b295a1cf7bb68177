// The commands `record`, which runs the user's program and saves its OpenCL calls, `report`, which sums up
// such a recording, and `apply`, which runs the program with overrides. An override gives some of the
// program's launches another group size or an edited kernel.

#include "answers/recording_report.hpp"
#include "application_run.hpp"
#include "recording/exports.hpp"
#include "recording/recording_reader.hpp"
#include "report/formats.hpp"
#include "runs/chrome_trace.hpp"
#include "workflows/record_workflow.hpp"

namespace kernelscope {
namespace {

/// What a shell exits with if it cannot start a program.
constexpr int cannotStartStatus = 127;

/// Says for each override how many launches it changed, and why any that it matched ran unchanged. The
/// recording's `matches` and `notes` are indexed by the override's position.
void sayWhatWasOverridden(const std::vector<Override>& overrides, const Recording& recording) {
    for (std::size_t index = 0; index < overrides.size(); ++index) {
        const std::string name = overrides[index].launches.describe();
        const std::uint32_t count = recording.matches.at(index);
        const bool wasRefused = recording.notes.contains(index);
        if (count > 0) {
            say("changed {} of {}", counted(count, "launch", "launches"), name);
            if (wasRefused) {
                say("the other launches of {} ran unchanged, because {}", name, recording.notes.at(index));
            }
        } else if (wasRefused) {
            say("{} ran unchanged, because {}", name, recording.notes.at(index));
        } else {
            say("no launch matched the override for {}", name);
        }
    }
}

void printSummaryOf(const Recording& recording) {
    fmt::print(stderr, "kernelscope: {}", formatText(summaryOf(recording, timeUseOf(recording)), "  "));
}

/// Prints what the overrides did and a summary of the recording. It throws nothing, since this process must
/// still end with the recorded program's own status.
void sayHowItWent(const FinishedProgram& finished) {
    // `record` leaves a file. `apply` does not, and its recording serves only to say what was overridden.
    const bool hasFile = !finished.recordingPath.empty();
    try {
        if (!finished.readFailure.empty()) {
            say("{}", finished.readFailure);
            return;
        }
        // Reading has not failed, so the recording is absent only if its file is too large to read without a
        // long wait.
        if (finished.recording) {
            sayWhatWasOverridden(finished.overrides, *finished.recording);
            if (hasFile) {
                printSummaryOf(*finished.recording);
            }
        }
        if (hasFile) {
            say("for the details, run: kernelscope-cli report {}", shellWord(finished.recordingPath));
        }
    } catch (const std::exception& error) {
        say("{}", error.what());
    }
}

struct RecordArguments {
    std::string output;
    std::string overrides;
    std::string outcomePath; ///< Set only when the window starts this command.
};

// record() and runWithOverrides() return how the user's program ended. The caller passes that to endAs(),
// which ends this process in the same way and never returns.

ProgramEnd record(const RecordArguments& arguments, const Application& application) {
    requireProgram(application);
    try {
        const FinishedProgram finished = recordProgram({application, arguments.output, arguments.overrides});
        sayHowItWent(finished);
        return finished.end;
    } catch (const CannotStart& error) {
        passErrorToWindow(arguments.outcomePath, error);
        say("{}", error.what());
        return {cannotStartStatus};
    } catch (const std::exception& error) {
        passErrorToWindow(arguments.outcomePath, error);
        throw;
    }
}

ProgramEnd runWithOverrides(const std::string& overridesPath, const Application& application) {
    requireProgram(application);
    try {
        const FinishedProgram finished = applyOverrides(application, overridesPath);
        sayHowItWent(finished);
        return finished.end;
    } catch (const CannotStart& error) {
        say("{}", error.what());
        return {cannotStartStatus};
    }
}

struct ReportArguments {
    std::string path;
    std::string csv;
    std::string trace;
};

/// Prints where the recorded program's time went, and writes the files that were asked for. It first makes
/// sure that neither of those would overwrite a file of another kind.
void report(const ReportArguments& arguments, bool asJson) {
    if (arguments.csv != "-") {
        requireReplaceableReport(arguments.csv);
    }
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
        fmt::print("{}", formatReportCsv(use));
        return;
    }
    if (!arguments.csv.empty()) {
        writeFileAtomically(arguments.csv, formatReportCsv(use));
    }
    if (asJson) {
        fmt::print("{}", formatReportJson(recording, use));
    } else {
        fmt::print("{}", formatText(sectionsOf(recording, use)));
    }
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
    addOutcomeOption(command, arguments->outcomePath);
    return {&command, [arguments, &application]() -> ExitStatus { endAs(record(*arguments, application)); }};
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
    return {&command, [path, &application]() -> ExitStatus { endAs(runWithOverrides(*path, application)); }};
}

} // namespace kernelscope
