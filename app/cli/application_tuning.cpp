#include "application_tuning.hpp"

#include "application_run.hpp"
#include "device_choice.hpp"
#include "jobs/dividing_groups.hpp"
#include "jobs/file/job_toml.hpp"
#include "jobs/group_use.hpp"
#include "recording/control/busy_launches.hpp"
#include "recording/control/program_comparison.hpp"
#include "recording/recording_reader.hpp"
#include "replay.hpp"
#include "runs/sweep_builder.hpp"
#include "search/candidates.hpp"
#include "search/tuning_campaign.hpp"

#include <QDir>

namespace kernelscope {
namespace {

template <typename... Args>
void tell(fmt::format_string<Args...> format, Args&&... args) {
    fmt::print("{}\n", printable(fmt::format(format, std::forward<Args>(args)...)));
    std::fflush(stdout);
}

std::vector<BusyLaunches> findBusyLaunches(const ProgramComparison& trial) {
    const std::unique_ptr<RecordedRun> run = trial.record({.needsSources = true});
    if (const ProgramEnd& end = run->end(); end.signal != 0 || end.exitCode != 0) {
        throw Error("the program failed with {}, and tune needs one that succeeds with no standard input. "
                    "`kernelscope-cli record` shows its messages",
                    end.signal != 0 ? signalName(end.signal) : fmt::format("status {}", end.exitCode));
    }
    const Recording recording = readRecording(run->recordingPath());
    if (const std::string reason = whyNothingWasSeen(recording); !reason.empty()) {
        throw Error("there is nothing to tune. {}", reason);
    }
    return busyLaunchesOf(recording);
}

/// Returns the fastest group that gives the program's own outputs. Throws Unsupported if the launches must
/// stay as they are.
Extent bestGroupOf(const Replay& replay, const BusyLaunches& busy, const std::vector<Extent>& askedFor) {
    if (replay.row.status != Status::Passed || !replay.unsteadyOutputs.empty()) {
        throw Unsupported("another group could not be validated, since {}",
                          replay.unsteadyOutputs.empty()
                              ? "its replay is " + nameOf(replay.row.status) + ": " + replay.row.message
                              : "the kernel does not reproduce its own outputs");
    }
    if (replay.signature.requiredGroup) {
        throw Unsupported("its source requires its group");
    }
    JobFile job = replay.job.job();
    job.launches.front().group.clear();
    Sweep sweep = buildSweep({.jobFile = replay.job.path(), .jobText = formatJobFile(job)});
    if (askedFor.empty() && busy.group &&
        mayObserveItsGroup(sweep.jobInputs->source, job.options.text, busy.launches.kernel)) {
        throw Unsupported("the program chose its group, and the kernel may depend on that. --group tries "
                          "others all the same");
    }
    const Extent grid = busy.launches.grid.value_or(Extent());
    sweep.groups = askedFor.empty() ? dividingGroups(grid, replay.device) : askedFor;
    std::erase_if(sweep.groups, [&](const Extent& group) {
        return !std::ranges::equal(
            grid.axes(), group.normalised().axes(),
            [](std::uint64_t all, std::uint64_t each) { return each > 0 && all % each == 0; });
    });
    if (sweep.groups.empty()) {
        throw Unsupported("none of the groups divides its grid");
    }
    const auto campaign = std::make_shared<TuningCampaign>(
        searchSpacesOf(sweep, std::span(&replay.device, 1), true), SearchRules{.isExhaustive = true});
    runQuietly(campaign);
    const std::optional<Result> winner =
        campaign->outcomes().empty() ? std::nullopt : campaign->outcomes().front().winner;
    if (!winner || winner->status != Status::Passed || winner->group() == busy.group) {
        throw Unsupported("{}", winner ? "its own group is the fastest" : "no other group gives its outputs");
    }
    return winner->group().value_or(Extent());
}

std::vector<Override> tuneCaptures(const ProgramComparison& trial, const std::vector<BusyLaunches>& busy,
                                   const std::vector<Extent>& groups) {
    RecordedRun::Setup setup{.needsSources = true};
    std::ranges::transform(busy, std::back_inserter(setup.captures),
                           [](const BusyLaunches& each) { return CaptureOrder{each.launches}; });
    const std::unique_ptr<RecordedRun> run = trial.record(setup);
    const std::vector<DeviceInfo> devices = findDevices({});
    std::vector<Override> overrides;
    for (std::size_t index = 0; index < busy.size(); ++index) {
        const LaunchFilter& launches = busy[index].launches;
        const std::string subject =
            fmt::format("  {} ({})", launches.describe(), formatTime(busy[index].totalUs));
        try {
            const QTemporaryDir folder(QString::fromStdString(run->folder() + "/job-XXXXXX"));
            const Replay replay = writeAndReplay(readCapturedLaunch(run->folder(), index, launches.kernel),
                                                 folder.path().toStdString(), devices);
            overrides.push_back({launches, bestGroupOf(replay, busy[index], groups)});
            tell("{}: the best group is {}, where {}.", subject, formatExtent(overrides.back().group),
                 busy[index].group ? "the program has " + formatExtent(busy[index].group)
                                   : "the driver chooses now");
        } catch (const Unsupported& reason) {
            tell("{} stays as it is: {}.", subject, reason.what());
        } catch (const InputError& error) {
            tell("{} stays as it is: {}.", subject, error.what());
        }
    }
    return overrides;
}

/// A group that wins alone, on a cold cache, may not win inside the program.
std::vector<Override> thoseThatGain(const ProgramComparison& trial, const std::vector<Override>& overrides) {
    tell("Trying these in the program.");
    std::vector<Override> kept;
    for (std::size_t index = 0; const auto& [withoutUs, withUs, isClear] : trial.kernelGains(overrides)) {
        tell("  {} takes {} instead of {}{}.", overrides[index].launches.describe(), formatTime(withUs),
             formatTime(withoutUs),
             isClear ? fmt::format(", which is {:.2f} times as fast", withoutUs / withUs)
                     : ", which is no clear gain, so it stays as it is");
        kept.insert(kept.end(), isClear ? 1 : 0, overrides[index++]);
    }
    return kept;
}

/// A file with entries or comments of the user's own must not be replaced.
bool isAsTuned(QFile& file) {
    try {
        const std::string text = file.read(MiB).toStdString();
        const std::vector<Override> entries = parseOverrides(text);
        return formatOverrides(entries) == text && std::ranges::all_of(entries, [](const Override& each) {
                   return each.source.empty() && each.launches.optionsHash != 0;
               });
    } catch (const InputError&) {
        return false;
    }
}

void tellWallGain(const ProgramComparison::WallGain& gain) {
    tell("In {} rounds, the program took {} with the overrides and {} without. The change in time lies "
         "between {:+.1f}% and {:+.1f}%, so {}.",
         gain.rounds, formatTime(gain.withUs), formatTime(gain.withoutUs), gain.percent.low,
         gain.percent.high,
         gain.percent.high < 0  ? fmt::format("it is {:.2f} times as fast", gain.withoutUs / gain.withUs)
         : gain.percent.low > 0 ? "there is no gain: the program as a whole is slower"
                                : "there is no measurable gain for the program as a whole");
}

} // namespace

ExitStatus tuneApplication(const Application& application, const std::string& overridesPath,
                           const std::string& groups) {
    const std::vector<Extent> askedFor =
        groups.empty() ? std::vector<Extent>()
                       : inContext(Option{"--group"}, [&] { return parseExtents(groups); });
    requireReplaceable(overridesPath, "an overrides file as tune wrote it", isAsTuned);
    const QTemporaryDir folder;
    const ProgramComparison trial(startOf(application), folder.path().toStdString());
    tell("Running {} several times, with its output hidden.", application.front());
    std::vector<Override> overrides = tuneCaptures(trial, findBusyLaunches(trial), askedFor);
    overrides = overrides.empty() ? overrides : thoseThatGain(trial, overrides);
    if (!overrides.empty()) {
        const ProgramComparison::WallGain gain = trial.wallGain(overrides);
        gain.changesOutput
            ? tell("The program's output or status changes with the overrides, so all are dropped.")
            : tellWallGain(gain);
        overrides.resize(gain.changesOutput || gain.percent.low > 0 ? 0 : overrides.size());
    }
    writeFileAtomically(overridesPath, formatOverrides(overrides));
    if (overrides.empty()) {
        tell("There is no gain from other groups, so {} changes nothing.", overridesPath);
    } else {
        tell("To use them: kernelscope-cli apply {} -- {}", shellWord(overridesPath),
             Recording{application}.commandLine());
    }
    return Success;
}

} // namespace kernelscope
