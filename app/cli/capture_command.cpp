// The command `capture`. It runs the user's program, and saves one of its launches as a job file with its
// data. It then replays the launch, which means that it runs that job to see whether it gives the same
// outputs.

#include "application_run.hpp"
#include "device_choice.hpp"
#include "model/route.hpp"
#include "terminal_run.hpp"
#include "workflows/capture_workflow.hpp"

namespace kernelscope {
namespace {

struct CaptureArguments {
    CaptureSettings settings;
    std::string outcomePath; ///< Where the window, if it has started this command, reads the messages.
};

std::string noteOnFiles(const Capture& capture) {
    return fmt::format(
        "wrote {}, from launch {} of {}. Its .npy files hold {} of the program's data, so take care with "
        "whom you share them.",
        capture.jobPath, withThousands(capture.launchNumber), withThousands(capture.launchCount),
        formatBytes(capture.replay.dataBytes));
}

/// The replay is a run of the captured job, which shows whether the job reproduces the program's outputs.
std::string noteOnReplay(const Replay& replay) {
    const Result& row = replay.row;
    // These are the outputs that differ between the replay and the program's own run.
    if (!replay.unsteadyOutputs.empty()) {
        return fmt::format("the unchanged kernel does not reproduce what the program got in {}. It may use "
                           "atomics, have a race, or read memory that nothing has written. The job therefore "
                           "leaves that unchecked, and no edit is blamed for it.",
                           fmt::join(replay.unsteadyOutputs, " and "));
    }
    if (row.status == Status::Passed) {
        return fmt::format("it replays on {} with the program's own outputs, in {}.", row.device,
                           formatTime(row.medianUs.value_or(0)));
    }
    // A capture marks a buffer as an output if the launch changed its bytes.
    if (std::ranges::count(replay.job.job().buffers, BufferRole::Output, &JobBuffer::role) == 0) {
        return "this launch changed none of its buffers, so nothing can check an edit. Capture another one, "
               "such as the first, with KERNEL:1.";
    }
    return fmt::format("its replay is {}: {}", nameOf(row.status), row.message);
}

/// Prints what was captured and how its replay went. If the window started this command, the same notes go to
/// `outcomePath` for it.
void reportCapture(const Capture& capture, const CaptureArguments& arguments) {
    const Replay& replay = capture.replay;
    const Tone tone = replay.row.status == Status::Passed ? Tone::Good : Tone::Caution;
    ChildOutcome outcome{Report::saying(tone, "Captured"), capture.jobPath};
    for (const std::string& note : {noteOnFiles(capture), noteOnReplay(replay)}) {
        say("{}", note);
        outcome.report.notes.push_back({.text = sentenceOf(note)});
    }
    const RunOptions job{.timeout = arguments.settings.timeout, .jobFile = capture.jobPath};
    RunOptions onDevice = job;
    onDevice.devices = {replay.device.name};
    say("to run it: {}", toCommandLine(onDevice));
    say("to put an edit back: {} -- {}", toCommandLine(job, "apply"), shellWords(arguments.settings.program));
    writeChildOutcome(arguments.outcomePath, outcome);
}

ExitStatus captureFromProgram(CaptureArguments arguments, const Application& application) {
    requireProgram(application);
    arguments.settings.program = application;
    return passingErrorsToWindow(arguments.outcomePath, [&] {
        const Capture capture = captureLaunch(arguments.settings, findLocalDevices, runQuietly);
        reportCapture(capture, arguments);
        // isMeasured() is true if the replay has passed, and also if it ran but had no output to compare.
        return exitStatusOf(isMeasured(capture.replay.row.status));
    });
}

} // namespace

Command addCaptureCommand(CLI::App& program, const Application& application) {
    CLI::App& command =
        addSubcommand(program, "capture", "Save one launch of a program as a job file",
                      "blur --into captured -- ./my-program\nblur:25 --into captured -- python3 blur.py");
    const auto arguments = std::make_shared<CaptureArguments>();
    command
        .add_option("KERNEL", arguments->settings.launch,
                    "a kernel's name, with :N for its Nth launch (default: a typical one)")
        ->required();
    addApplicationArgument(command);
    command
        .add_option("--into", arguments->settings.folder,
                    "where to write KERNEL.toml (default: a folder named KERNEL)")
        ->option_text("FOLDER");
    addTimeoutOption(command, arguments->settings.timeout);
    addOutcomeOption(command, arguments->outcomePath);
    return {&command, [arguments, &application] { return captureFromProgram(*arguments, application); }};
}

} // namespace kernelscope
