// Tunes the groups of an unchanged program. The result is a list of overrides, each of which makes the
// recorder give some of the program's launches another group. Throughout, `askedFor` holds the groups that
// the user gave with --group, and Unsupported carries the reason for leaving one kernel alone.

#include "workflows/program_tuning.hpp"

#include "formats/files.hpp"
#include "jobs/dividing_groups.hpp"
#include "jobs/file/job_toml.hpp"
#include "jobs/group_use.hpp"
#include "recording/recording_reader.hpp"
#include "runs/sweep_builder.hpp"
#include "search/candidates.hpp"
#include "search/tuning_campaign.hpp"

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
            if (!entry.source.empty() || entry.launches.optionsHash == 0) {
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

/// Runs the program once under the recorder, and returns the launches that are worth tuning.
std::vector<BusyLaunches> findBusyLaunches(const ProgramComparison& program) {
    // `needsSources` turns off known caches of binaries, so that the program builds its kernels from source.
    const std::unique_ptr<RecordedRun> run = program.record({.needsSources = true});
    if (run->end().signal != 0 || run->end().exitCode != 0) {
        throw Error("the program failed with {}, and tune needs one that succeeds with no standard input. "
                    "`kernelscope-cli record` shows its messages",
                    describeFailure(run->end()));
    }
    const Recording recording = readRecording(run->recordingPath());
    if (const std::string reason = whyNothingWasSeen(recording); !reason.empty()) {
        throw Error("there is nothing to tune. {}", reason);
    }
    return busyLaunchesOf(recording);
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

/// The captured job with the groups to try in place of its own. Throws Unsupported if there are none.
Sweep sweepOverGroups(const Replay& replay, const BusyLaunches& busy, const std::vector<Extent>& askedFor) {
    JobFile job = replay.job.job();
    job.launches.front().group.clear();
    Sweep sweep = buildSweep({.jobFile = replay.job.path(), .jobText = formatJobFile(job)});

    const Extent grid = busy.launches.grid.value_or(Extent());
    sweep.groups = askedFor;
    if (askedFor.empty()) {
        // `busy.group` is empty if the program left the group to the driver, and so must accept any.
        if (busy.group &&
            mayObserveItsGroup(sweep.jobInputs->source, job.options.text, busy.launches.kernel)) {
            throw Unsupported("the program chose its group, and the kernel may depend on that. --group tries "
                              "others all the same");
        }
        sweep.groups = dividingGroups(grid, replay.device);
    }
    std::erase_if(sweep.groups, [&](const Extent& group) { return !groupDividesGrid(group, grid); });
    if (sweep.groups.empty()) {
        throw Unsupported("none of the groups divides its grid");
    }
    return sweep;
}

/// Returns the fastest group with which the kernel gives the same outputs as in the program. Throws
/// Unsupported, with the reason for the user, if the launches should be left as they are.
Extent bestGroupOf(const Replay& replay, const BusyLaunches& busy, const std::vector<Extent>& askedFor,
                   const CampaignRunner& runToEnd) {
    requireTunable(replay);
    const Sweep sweep = sweepOverGroups(replay, busy, askedFor);
    // Time every group. There is one problem on one device, so the campaign has at most one outcome.
    const auto campaign = std::make_shared<TuningCampaign>(
        searchSpacesOf(sweep, std::span(&replay.device, 1), /*isExhaustive=*/true),
        SearchRules{.isExhaustive = true});
    runToEnd(campaign);

    std::optional<Result> winner;
    if (const std::vector<TuningOutcome> outcomes = campaign->outcomes(); !outcomes.empty()) {
        winner = outcomes.front().winner;
    }
    if (!winner) {
        throw Unsupported("no other group gives its outputs");
    }
    if (winner->status != Status::Passed || winner->group() == busy.group) {
        throw Unsupported("its own group is the fastest");
    }
    return winner->group().value_or(Extent());
}

/// Captures the first launch of each busy kernel in one run of the program, and tunes each capture alone.
std::vector<Override> tuneCaptures(const ProgramComparison& program, const std::vector<Extent>& askedFor,
                                   const DeviceChooser& listDevices, const CampaignRunner& runToEnd,
                                   ProgramTuningListener& listener) {
    // A first run finds the busy kernels, and a second one captures them.
    const std::vector<BusyLaunches> allBusy = findBusyLaunches(program);
    RecordedRun::Setup setup{.needsSources = true};
    for (const BusyLaunches& busy : allBusy) {
        setup.captures.push_back({busy.launches});
    }
    const std::unique_ptr<RecordedRun> run = program.record(setup);
    const std::vector<DeviceInfo> devices = listDevices();

    std::vector<Override> overrides;
    for (std::size_t index = 0; index < allBusy.size(); ++index) {
        const BusyLaunches& busy = allBusy[index];
        try {
            const QTemporaryDir folder(QString::fromStdString(run->folder() + "/job-XXXXXX"));
            const CapturedLaunch launch = readCapturedLaunch(run->folder(), index, busy.launches.kernel);
            const Replay replay = writeAndReplay(launch, folder.path().toStdString(), devices, runToEnd);
            const Extent group = bestGroupOf(replay, busy, askedFor, runToEnd);
            overrides.push_back({busy.launches, group});
            listener.foundGroup(busy, group);
        } catch (const Unsupported& reason) {
            listener.leftAlone(busy, reason.what());
        } catch (const InputError& error) {
            listener.leftAlone(busy, error.what());
        }
    }
    return overrides;
}

/// Times the overrides inside the program, and returns those that make their kernels clearly faster. A group
/// that wins alone, on a cold cache, may not win there.
std::vector<Override> overridesThatGain(const ProgramComparison& program,
                                        const std::vector<Override>& overrides,
                                        ProgramTuningListener& listener) {
    listener.startedTimingInProgram();
    const std::vector<ProgramComparison::KernelGain> gains = program.kernelGains(overrides);
    std::vector<Override> gaining;
    for (std::size_t index = 0; index < gains.size(); ++index) {
        listener.timedKernel(overrides[index], gains[index]);
        if (gains[index].isClear) {
            gaining.push_back(overrides[index]);
        }
    }
    return gaining;
}

} // namespace

std::vector<Override> tuneProgram(const ProgramTuningSettings& settings, const DeviceChooser& listDevices,
                                  const CampaignRunner& runToEnd, ProgramTuningListener& listener) {
    std::vector<Extent> askedFor;
    if (!settings.groups.empty()) {
        askedFor = inContext(Option{"--group"}, [&] { return parseExtents(settings.groups); });
    }
    requireReplaceable(settings.overridesPath, "an overrides file as tune wrote it", isUneditedOverridesFile);
    const QTemporaryDir folder;
    const ProgramComparison program(ProgramStart{settings.program}, folder.path().toStdString());
    listener.started();

    // Tune each kernel alone. Then keep the groups that also gain inside the program, and drop them all if
    // the program as a whole suffers.
    std::vector<Override> overrides = tuneCaptures(program, askedFor, listDevices, runToEnd, listener);
    if (!overrides.empty()) {
        overrides = overridesThatGain(program, overrides, listener);
    }
    if (!overrides.empty()) {
        const ProgramComparison::WallGain gain = program.wallGain(overrides);
        listener.timedWholeProgram(gain);
        if (gain.changesOutput || gain.verdict == SpeedVerdict::Slower) {
            overrides.clear();
        }
    }
    writeFileAtomically(settings.overridesPath, formatOverrides(overrides));
    return overrides;
}

} // namespace kernelscope
