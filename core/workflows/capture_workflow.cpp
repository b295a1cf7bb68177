#include "workflows/capture_workflow.hpp"

#include "base/tokens.hpp"
#include "recording/control/capture_folder.hpp"
#include "recording/control/recorded_run.hpp"
#include "recording/distinct_kernels.hpp"
#include "recording/recording_reader.hpp"
#include "recording/typical_launch.hpp"
#include "report/text_table.hpp"
#include "runs/sweep_builder.hpp"

namespace kernelscope {
namespace {

struct WantedLaunch {
    std::string kernel;
    std::optional<std::uint64_t> number; ///< Empty for a typical one.
    std::string title; ///< Such as "map #2", if the user means only one of the kernels with that name.
};

/// Parses KERNEL, KERNEL:N, or a title from a report.
WantedLaunch parseWantedLaunch(const std::string& text) {
    if (const std::string name = text.substr(0, text.find(' ')); name != text && isIdentifier(name)) {
        return {.kernel = name, .title = text};
    }
    const std::vector<std::string> parts = split(text, ':');
    WantedLaunch wanted{parts.front()};
    if (parts.size() == 2) {
        wanted.number = inContext("the launch's number", [&] { return parseCount(parts[1]); });
    }
    if (parts.size() > 2 || !isIdentifier(wanted.kernel) || wanted.number == 0U) {
        throw InputError("{} names no launch; write KERNEL for a typical launch, or KERNEL:N with N from 1",
                         excerpt(text));
    }
    return wanted;
}

/// One run of the program that has captured a launch.
struct CapturingRun {
    /// Throws InputError if the program never makes that launch.
    CapturingRun(const std::vector<std::string>& program, const CaptureOrder& order)
        : run({.program = ProgramStart{program}, .captures = {order}}),
          recording(readRecording(run.recordingPath())) {
        // Ctrl-C is the usual way to end some programs, and leaves the launch whole if that came before it.
        if (recording.orders.front().launches >= order.number) {
            return;
        }
        if (const std::string reason = whyNothingWasSeen(recording); !reason.empty()) {
            throw InputError("nothing was captured. {}", reason);
        }
        std::map<std::string, std::uint64_t> counts;
        for (const Activity& activity : recording.activities) {
            if (activity.kind == ksr::Kind::Launch) {
                ++counts[recording.kernelOf(activity).name];
            }
        }
        std::vector<std::string> kernels;
        for (const auto& [name, count] : counts) {
            kernels.push_back(fmt::format("{} ({})", name, count));
        }
        const std::string which = order.number == 1 ? "launch" : fmt::format("launch {}", order.number);
        throw InputError("the program made no {} of {}. Its kernels and their launches are: {}", which,
                         order.launches.describe(), printable(fmt::to_string(fmt::join(kernels, ", "))));
    }

    RecordedRun run;
    Recording recording;
};

} // namespace

Capture captureLaunch(const CaptureSettings& settings, const DeviceChooser& listDevices,
                      const CampaignRunner& runToEnd) {
    const WantedLaunch wanted = parseWantedLaunch(settings.launch);
    const std::string& kernel = wanted.kernel;
    timeoutSecondsOf(settings.timeout); // A mistake in it should show before the program runs.
    CaptureFolder folder(settings.folder.empty() ? captureStemOf(kernel) : settings.folder, kernel);

    // Only a whole run shows which launch is typical. That run captures the first, which often is.
    std::uint64_t number = wanted.number.value_or(1);
    auto capturing =
        std::make_unique<CapturingRun>(settings.program, CaptureOrder{LaunchFilter{kernel}, number});
    const std::uint64_t launchCount = capturing->recording.orders.front().launches;
    if (!wanted.number && !capturing->run.end().wasInterrupted) {
        const Recording& recording = capturing->recording;
        const DistinctKernels kernels(recording);
        const auto typical = typicalLaunchOf(recording, [&](const Activity& launch) {
            const DistinctKernel& found = kernels.all[kernels.indexOf(recording, launch)];
            return found.name == kernel &&
                   (wanted.title.empty() || (found.title + ' ').starts_with(wanted.title + ' '));
        });
        if (!typical && !wanted.title.empty()) {
            throw InputError("the program's report has no row {}", excerpt(wanted.title));
        }
        if (typical && typical->number > 1) {
            number = typical->number;
            const Extent grid = recording.shapes[recording.activities[typical->activity].subject].grid;
            capturing.reset();
            capturing = std::make_unique<CapturingRun>(
                settings.program, CaptureOrder{LaunchFilter{kernel, grid}, typical->numberInGrid});
        }
    }
    try {
        const CapturedLaunch launch = readCapturedLaunch(capturing->run.folder(), /*order=*/0, kernel);
        Replay replay = writeAndReplay(launch, {folder.stagingPath(), settings.program, settings.timeout},
                                       listDevices(), runToEnd);
        if (folder.hasEarlierCapture() && capturing->run.end().wasInterrupted) {
            throw Error(
                "the program was interrupted, so the earlier capture of {} is kept; choose another folder",
                kernel);
        }
        if (folder.hasEarlierCapture() && !isMeasured(replay.row.status)) {
            throw Unsupported("its replay is {}, so the earlier capture is kept: {}",
                              nameOf(replay.row.status), replay.row.message);
        }
        return {folder.commit(), number, launchCount, std::move(replay)};
    } catch (const Unsupported& reason) {
        throw Error("{} cannot be captured: {}", kernel, printable(reason.what()));
    }
}

} // namespace kernelscope
