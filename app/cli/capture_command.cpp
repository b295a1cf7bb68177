#include "application_run.hpp"
#include "base/tokens.hpp"
#include "device_choice.hpp"
#include "recording/recording_reader.hpp"
#include "recording/time_use.hpp"
#include "replay.hpp"

namespace kernelscope {
namespace {

struct CaptureArguments {
    std::string launch;
    std::string folder;
};

CaptureOrder orderOf(const std::string& text) {
    const std::vector<std::string> parts = split(text, ':');
    const std::uint64_t number =
        parts.size() == 2 ? inContext("the launch's number", [&] { return parseCount(parts[1]); }) : 1;
    if (parts.size() > 2 || !isIdentifier(parts.front()) || number == 0) {
        throw InputError("{} names no launch; write KERNEL for its first launch, or KERNEL:N with N from 1",
                         excerpt(text));
    }
    return {{parts.front()}, number};
}

void requireLaunch(const CaptureOrder& order, const Recording& recording) {
    if (const std::string reason = whyNothingWasSeen(recording); !reason.empty()) {
        throw InputError("nothing was captured. {}", reason);
    }
    if (recording.matches[0] < order.number) {
        std::vector<std::string> counts;
        for (const TimeUse::Row& kernel : timeUseOf(recording).kernels) {
            counts.push_back(fmt::format("{} ({})", kernel.name, kernel.count));
        }
        throw InputError("the program made no launch {} of {}. Its kernels and their launches are: {}",
                         order.number, order.launches.kernel,
                         printable(fmt::to_string(fmt::join(counts, ", "))));
    }
}

ExitStatus tellOf(const Replay& replay) {
    const Result& row = replay.row;
    say("wrote {}. Its .npy files hold {} of the program's data, so take care with whom you share them.",
        replay.job.path(), formatBytes(replay.job.dataBytes()));
    if (!replay.unsteadyOutputs.empty()) {
        say("the unchanged kernel does not reproduce what the program got in {}. It may use atomics, have a "
            "race, or read memory that nothing has written. "
            "The job therefore leaves that unchecked, and no edit is blamed for it.",
            fmt::join(replay.unsteadyOutputs, " and "));
    } else if (row.status == Status::Passed) {
        say("it replays on {} with the program's own outputs, in {}.", row.device,
            formatTime(row.medianUs.value_or(0)));
    } else if (std::ranges::count(replay.job.job().buffers, BufferRole::Output, &JobBuffer::role) == 0) {
        say("this launch changed none of its buffers, so nothing can check an edit. Capture another one, "
            "such as the first.");
    } else {
        say("its replay is {}: {}", nameOf(row.status), row.message);
    }
    say("to run it: {}", toCommandLine({.devices = {replay.device.name}, .jobFile = replay.job.path()}));
    return isMeasured(row.status) ? Success : JobFailed;
}

ExitStatus capture(const CaptureArguments& arguments, const Application& application) {
    const CaptureOrder order = orderOf(arguments.launch);
    const std::string& kernel = order.launches.kernel;
    const std::string folder = arguments.folder.empty() ? kernel : arguments.folder;
    const ProgramStart program = startOf(application);
    requireRoomForCapture(folder, kernel);
    try {
        const RecordedRun run({.program = program, .needsSources = true, .captures = {order}});
        requireLaunch(order, readRecording(run.recordingPath()));
        return tellOf(writeAndReplay(readCapturedLaunch(run.folder(), 0, kernel), folder, findDevices({})));
    } catch (const Unsupported& reason) {
        throw Error("{} cannot be captured: {}", kernel, printable(reason.what()));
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
    return {&command, [arguments, &application] { return capture(*arguments, application); }};
}

} // namespace kernelscope
