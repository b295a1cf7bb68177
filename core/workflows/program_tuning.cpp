// Tunes the groups of an unchanged program. The result is a list of overrides, each of which makes the
// recorder give some of the program's launches another group. Throughout, Unsupported carries the reason for
// leaving one kernel alone.

#include "workflows/program_tuning.hpp"

#include "formats/files.hpp"
#include "recording/recording_reader.hpp"
#include "recording/typical_launch.hpp"
#include "runs/sweep_builder.hpp"
#include "search/candidates.hpp"
#include "search/tuning_campaign.hpp"

#include <QDir>

namespace kernelscope {
namespace {

/// Whether the file is as tuneProgram() wrote it. One with entries or comments of the user's own must not be
/// replaced.
bool isUneditedOverridesFile(QFile& file) {
    try {
        const std::string text = file.read(MiB).toStdString();
        const std::vector<Override> entries = parseOverrides(text);
        for (const Override& entry : entries) {
            // tuneProgram() never replaces a source, and always identifies a kernel's build options.
            if (!entry.source.empty() || entry.launches.optionsHash == 0 || entry.isUnchecked) {
                return false;
            }
        }
        return formatOverrides(entries) == text;
    } catch (const InputError&) {
        return false;
    }
}

std::string describeFailure(const ProgramEnd& end) {
    if (end.signal != 0) {
        return signalName(end.signal);
    }
    return fmt::format("status {}", end.exitCode);
}

/// Runs the program once under the recorder, and returns the recording.
Recording recordOnce(const ProgramComparison& program) {
    // `needsSources` turns off known caches of binaries, so that the program builds its kernels from source.
    const std::unique_ptr<RecordedRun> run = program.record({.needsSources = true});
    if (run->end().signal != 0 || run->end().exitCode != 0) {
        throw Error("the program failed with {}, and tune needs one that succeeds with no standard input. "
                    "`kernelscope-cli record` shows its messages",
                    describeFailure(run->end()));
    }
    Recording recording = readRecording(run->recordingPath());
    if (const std::string reason = whyNothingWasSeen(recording); !reason.empty()) {
        throw Error("there is nothing to tune. {}", reason);
    }
    return recording;
}

/// The order to capture a typical one of the launches. The first often works on empty data, with which any
/// group gives the same result.
CaptureOrder captureOrderFor(const BusyLaunches& busy, const Recording& recording) {
    const LaunchFilter& launches = busy.launches;
    const auto typical = typicalLaunchOf(recording, [&](const Activity& launch) {
        const Recording::Kernel& kernel = recording.kernelOf(launch);
        return kernel.name == launches.kernel && kernel.sourceHash == launches.sourceHash &&
               kernel.optionsHash == launches.optionsHash &&
               recording.shapes[launch.subject].grid == launches.grid &&
               recording.queues[launch.queue].device == launches.device;
    });
    return {LaunchFilter{launches.kernel, launches.grid}, typical ? typical->numberInGrid : 1};
}

/// Throws Unsupported unless a job with another group could be both run and validated.
/// A replay is a captured launch that has been written as a job, and run once on the program's device.
void requireTunable(const Replay& replay) {
    if (!replay.unsteadyOutputs.empty()) {
        throw Unsupported(
            "another group could not be validated, since the kernel does not reproduce its own outputs");
    }
    if (replay.row.status != Status::Passed) {
        throw Unsupported("another group could not be validated, since its replay is {}: {}",
                          nameOf(replay.row.status), replay.row.message);
    }
    if (replay.signature.requiredGroup) {
        throw Unsupported("its source requires its group");
    }
}

bool groupDividesGrid(const Extent& group, const Extent& grid) {
    const auto divides = [](std::uint64_t part, std::uint64_t whole) {
        return part > 0 && whole % part == 0;
    };
    return std::ranges::equal(group.normalised().axes(), grid.axes(), divides);
}

/// Runs the searches for the groups of a program's captured launches.
class GroupSearcher {
public:
    GroupSearcher(const ProgramTuningSettings& settings, const CampaignRunner& runToEnd)
        : settings_(settings), runToEnd_(runToEnd) {
        if (!settings.groups.empty()) {
            askedFor_ = inContext(Option{"--group"}, [&] { return parseExtents(settings.groups); });
        }
    }

    /// Returns the fastest group with which the kernel gives the same outputs as in the program. Throws
    /// Unsupported, with the reason for the user, if the launches should be left as they are.
    Extent bestGroupOf(const Replay& replay, const BusyLaunches& busy) {
        requireTunable(replay);
        // Without groups, the search of a captured job chooses them itself.
        Sweep sweep = buildSweep({.timeout = settings_.timeout, .jobFile = replay.job.path()});
        const Extent grid = busy.launches.grid.value_or(Extent());
        std::ranges::copy_if(askedFor_, std::back_inserter(sweep.groups),
                             [&](const Extent& group) { return groupDividesGrid(group, grid); });
        if (sweep.groups.empty() && !askedFor_.empty()) {
            throw Unsupported("none of the groups divides its grid");
        }
        const SearchSpaces spaces =
            searchSpacesOf(sweep, std::span(&replay.device, 1), /*isExhaustive=*/true);
        if (askedFor_.empty() && busy.group && spaces.front()->viableCount() <= 1) {
            throw Unsupported("no other group both divides its grid and is safe for its local memory");
        }
        const auto campaign = std::make_shared<TuningCampaign>(spaces, SearchRules{.isExhaustive = true});
        runToEnd_(campaign);
        hasTriedAny = true;

        std::optional<Result> winner;
        if (const std::vector<TuningOutcome> outcomes = campaign->outcomes(); !outcomes.empty()) {
            winner = outcomes.front().winner;
        }
        if (!winner || winner->status != Status::Passed) {
            throw Unsupported("no other group gives its outputs");
        }
        if (winner->group() == busy.group) {
            throw Unsupported("no other group gives its outputs in less time");
        }
        return winner->group().value_or(Extent());
    }

    bool hasTriedAny = false;

private:
    const ProgramTuningSettings& settings_;
    const CampaignRunner& runToEnd_;
    std::vector<Extent> askedFor_; ///< The groups that the user gave with --group.
};

/// Captures a launch of each busy kernel in one run of the program, and tunes each capture alone.
ProgramTuning tuneCaptures(const ProgramComparison& program, const ProgramTuningSettings& settings,
                           const DeviceChooser& listDevices, const CampaignRunner& runToEnd,
                           ProgramTuningListener& listener) {
    GroupSearcher searcher(settings, runToEnd);
    listener.started();
    const Recording recording = recordOnce(program);
    const std::vector<BusyLaunches> allBusy = busyLaunchesOf(recording);
    RecordedRun::Setup setup;
    for (const BusyLaunches& busy : allBusy) {
        setup.captures.push_back(captureOrderFor(busy, recording));
    }
    const std::unique_ptr<RecordedRun> run = program.record(setup);
    const std::vector<DeviceInfo> devices = listDevices();

    std::vector<Override> overrides;
    for (std::size_t index = 0; index < allBusy.size(); ++index) {
        const BusyLaunches& busy = allBusy[index];
        try {
            const QTemporaryDir folder(QString::fromStdString(run->folder() + "/job-XXXXXX"));
            const CapturedLaunch launch = readCapturedLaunch(run->folder(), index, busy.launches.kernel);
            const Replay replay = writeAndReplay(
                launch, {folder.path().toStdString(), settings.program, settings.timeout}, devices, runToEnd);
            const Extent group = searcher.bestGroupOf(replay, busy);
            overrides.push_back({busy.launches, group});
            overrides.back().launches.headerHashes =
                replay.job.job().origin.value_or(JobOrigin()).headerHashes;
            listener.foundGroup(busy, group);
        } catch (const Unsupported& reason) {
            listener.leftAlone(busy, reason.what());
        } catch (const InputError& error) {
            listener.leftAlone(busy, error.what());
        }
    }
    return {overrides, searcher.hasTriedAny};
}

std::vector<OverrideOrder> ordersOf(const std::vector<Override>& overrides) {
    std::vector<OverrideOrder> orders;
    for (const Override& entry : overrides) {
        orders.push_back(orderOf(entry));
    }
    return orders;
}

/// Times the overrides inside the program, and returns those that keep the results there and make their
/// kernels clearly faster. A group that wins alone, on a cold cache, may not win there.
std::vector<Override> overridesThatGain(const ProgramComparison& program,
                                        const std::vector<Override>& overrides,
                                        ProgramTuningListener& listener) {
    listener.startedTimingInProgram();
    const std::vector<ProgramComparison::KernelGain> gains = program.kernelGains(ordersOf(overrides));
    std::vector<Override> gaining;
    for (std::size_t index = 0; index < gains.size(); ++index) {
        listener.timedKernel(overrides[index], gains[index]);
        if (gains[index].isClear()) {
            gaining.push_back(overrides[index]);
        }
    }
    return gaining;
}

} // namespace

ProgramTuning tuneProgram(const ProgramTuningSettings& settings, const DeviceChooser& listDevices,
                          const CampaignRunner& runToEnd, ProgramTuningListener& listener) {
    timeoutSecondsOf(settings.timeout); // A mistake in it should show before the program runs.
    const auto requireOwnFile = [&] {
        requireReplaceable(settings.overridesPath, "an overrides file as tune wrote it",
                           isUneditedOverridesFile);
    };
    requireOwnFile();
    ScratchFolder folder(QDir::tempPath());
    folder.removeEvenIfKilled(); // It gets the program's output.
    const ProgramComparison program(ProgramStart{settings.program}, folder.path());

    ProgramTuning tuning = tuneCaptures(program, settings, listDevices, runToEnd, listener);
    std::vector<Override>& overrides = tuning.overrides;
    if (!overrides.empty()) {
        overrides = overridesThatGain(program, overrides, listener);
    }
    if (!overrides.empty()) {
        const ProgramComparison::WallGain gain = program.wallGain(ordersOf(overrides));
        listener.timedWholeProgram(gain);
        if (gain.changesResults() || gain.verdict == SpeedVerdict::Slower) {
            overrides.clear();
        }
    }
    requireOwnFile(); // The user may have edited it in the meantime.
    writeFileAtomically(settings.overridesPath, formatOverrides(overrides));
    return tuning;
}

} // namespace kernelscope
