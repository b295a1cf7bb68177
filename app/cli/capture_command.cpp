// The command `capture`. It runs the user's program, and saves one of its launches as a job file with its
// data. It then replays the launch, which means that it runs that job to see whether it gives the same
// outputs.

#include "application_run.hpp"
#include "device_choice.hpp"
#include "terminal_run.hpp"
#include "workflows/capture_workflow.hpp"
#include "workflows/child_outcome.hpp"

namespace kernelscope {
namespace {

struct CaptureArguments {
    std::string launch; ///< A kernel's name, with ":N" for its Nth launch.
    std::string folder;
    std::string outcomePath; ///< Where the window, if it has started this command, reads the messages.
};

std::string noteOnFiles(const CapturedJob& job) {
    return fmt::format(
        "wrote {}. Its .npy files hold {} of the program's data, so take care with whom you share them.",
        job.path(), formatBytes(job.dataBytes()));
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
               "such as the first.";
    }
    return fmt::format("its replay is {}: {}", nameOf(row.status), row.message);
}

/// Prints what was captured and how its replay went. If the window started this command, the same notes go to
/// `outcomePath` for it.
void reportCapture(const Replay& replay, const std::string& outcomePath) {
    ChildOutcome outcome{.jobPath = QString::fromStdString(replay.job.path())};
    for (const std::string& note : {noteOnFiles(replay.job), noteOnReplay(replay)}) {
        say("{}", note);
        outcome.messages.append(QString::fromStdString(note));
    }
    say("to run it: {}", toCommandLine({.devices = {replay.device.name}, .jobFile = replay.job.path()}));
    writeChildOutcome(outcomePath, outcome);
}

ExitStatus capture(const CaptureArguments& arguments, const Application& application) {
    requireProgram(application);
    try {
        const Replay replay =
            captureLaunch({application, arguments.launch, arguments.folder}, findLocalDevices, runQuietly);
        reportCapture(replay, arguments.outcomePath);
        // isMeasured() is true if the replay has passed, and also if it ran but had no output to compare.
        return exitStatusOf(isMeasured(replay.row.status));
    } catch (const std::exception& error) {
        passErrorToWindow(arguments.outcomePath, error);
        throw;
    }
}

} // namespace

Command addCaptureCommand(CLI::App& program, const Application& application) {
    CLI::App& command =
        addSubcommand(program, "capture", "Save one launch of a program as a job file",
                      "blur --into captured -- ./my-program\nblur:25 --into captured -- python3 blur.py");
    const auto arguments = std::make_shared<CaptureArguments>();
    command.add_option("KERNEL", arguments->launch, "a kernel's name, with :N for its Nth launch")
        ->required();
    addApplicationArgument(command);
    command
        .add_option("--into", arguments->folder,
                    "where to write KERNEL.toml (default: a folder named KERNEL)")
        ->option_text("FOLDER");
    addOutcomeOption(command, arguments->outcomePath);
    return {&command, [arguments, &application] { return capture(*arguments, application); }};
}

} // namespace kernelscope
