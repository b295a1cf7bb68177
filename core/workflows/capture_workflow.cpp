#include "workflows/capture_workflow.hpp"

#include "base/tokens.hpp"
#include "recording/control/recorded_run.hpp"
#include "recording/recording_reader.hpp"
#include "recording/time_use.hpp"
#include "report/text_table.hpp"

namespace kernelscope {
namespace {

/// Parses KERNEL or KERNEL:N into the order that tells the recorder which launch to capture.
CaptureOrder parseCaptureOrder(const std::string& text) {
    const std::vector<std::string> parts = split(text, ':');
    std::uint64_t number = 1;
    if (parts.size() == 2) {
        number = inContext("the launch's number", [&] { return parseCount(parts[1]); });
    }
    if (parts.size() > 2 || !isIdentifier(parts.front()) || number == 0) {
        throw InputError("{} names no launch; write KERNEL for its first launch, or KERNEL:N with N from 1",
                         excerpt(text));
    }
    return {.launches = LaunchFilter{.kernel = parts.front()}, .number = number};
}

/// Throws InputError if the recorded program never made the launch that `order` asks for.
void requireLaunch(const CaptureOrder& order, const Recording& recording) {
    if (const std::string reason = whyNothingWasSeen(recording); !reason.empty()) {
        throw InputError("nothing was captured. {}", reason);
    }
    // `matches` counts the launches that matched each order, and this is the only order.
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

} // namespace

Replay captureLaunch(const CaptureSettings& settings, const DeviceChooser& listDevices,
                     const CampaignRunner& runToEnd) {
    const CaptureOrder order = parseCaptureOrder(settings.launch);
    const std::string& kernel = order.launches.kernel;
    const std::string folder = settings.folder.empty() ? kernel : settings.folder;
    // Refuse now, before the program runs, if the job would replace files of the user's own.
    requireRoomForCapture(folder, kernel);
    const ProgramStart program{settings.program};
    try {
        // The constructor runs the program to its end. A job needs the kernel's source, so `needsSources`
        // turns off the known caches from which the program could load a binary instead.
        const RecordedRun run({.program = program, .needsSources = true, .captures = {order}});
        requireLaunch(order, readRecording(run.recordingPath()));
        const CapturedLaunch launch = readCapturedLaunch(run.folder(), /*order=*/0, kernel);
        return writeAndReplay(launch, folder, listDevices(), runToEnd);
    } catch (const Unsupported& reason) {
        throw Error("{} cannot be captured: {}", kernel, printable(reason.what()));
    }
}

} // namespace kernelscope
