// The commands `record`, which runs the user's program and saves its OpenCL calls, and `report`, which sums
// up such a recording.

#include "answers/recording_report.hpp"
#include "application_run.hpp"
#include "device_choice.hpp"
#include "recording/exports.hpp"
#include "recording/recording_reader.hpp"
#include "report/formats.hpp"
#include "runs/chrome_trace.hpp"
#include "terminal_run.hpp"
#include "workflows/record_workflow.hpp"

namespace kernelscope {
namespace {

/// Prints what the overrides did and a summary of the recording. It throws nothing, since this process must
/// still end with the recorded program's own status.
void sayHowItWent(const FinishedProgram& finished, const PreparedOverrides& overrides) {
    try {
        if (!finished.readFailure.empty()) {
            say("{}", finished.readFailure);
            return;
        }
        // Reading has not failed, so the recording is absent only if its file is too large to read without a
        // long wait.
        if (const std::optional<Recording>& recording = finished.recording) {
            sayWhatWasOverridden(overrides, *recording);
            fmt::print(stderr, "kernelscope: {}",
                       formatText(summaryOf(*recording, timeUseOf(*recording)), "  "));
        }
        if (!finished.renaming.empty()) {
            say("{}", finished.renaming);
        }
        say("for the details, run: kernelscope-cli report {}", shellWord(finished.recordingPath));
    } catch (const std::exception& error) {
        say("{}", error.what());
    }
}

struct RecordArguments {
    std::string output;
    std::string overrides;
    bool timesAll = false;
    std::string outcomePath; ///< Set only when the window starts this command.
};

/// Returns how the user's program ended. The caller passes that to endAs(), which ends this process in the
/// same way.
ProgramEnd record(const RecordArguments& arguments, const Application& application) {
    requireProgram(application);
    try {
        return passingErrorsToWindow(arguments.outcomePath, [&] {
            PreparedOverrides overrides;
            if (!arguments.overrides.empty()) {
                overrides = prepareOverrides({RunOptions{.jobFile = arguments.overrides}}, findLocalDevices,
                                             runQuietly);
            }
            const FinishedProgram finished =
                recordProgram({application, arguments.output, overrides.orders, arguments.timesAll});
            sayHowItWent(finished, overrides);
            return finished.end;
        });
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
    command.add_flag("--time-all", arguments->timesAll,
                     "time every launch, even where that slows the program");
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

} // namespace kernelscope
