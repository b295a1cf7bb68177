// Each of the find...() functions looks for one habit among a recording's activities, which are
// the program's OpenCL calls. A finding's stake is roughly the most time that dropping the habit could save.

#include "recording/program_findings.hpp"

#include "base/text.hpp"
#include "recording/distinct_kernels.hpp"

#include <cmath>
#include <set>

namespace kernelscope {
namespace {

using Findings = std::vector<ProgramFinding>;

/// Waits and tiny commands are reported only if there are at least this many.
constexpr std::uint64_t fewestWaits = 10;
constexpr std::uint64_t fewestTinyCommands = 100;
/// Below these, queuing a command costs about as much as its work.
constexpr double tinyLaunchUs = 20;
constexpr std::uint64_t tinyTransferBytes = 16 * KiB;
/// A kernel's dispatches are reported only if they waste this share of all kernels' time. A small last
/// launch, as in a reduction, is normal.
constexpr double notableShare = 0.05;

/// On a GPU, timing a launch makes its call this much longer, and its time on the device too. A finding must
/// not blame the program for that. The figures are those of an H100.
constexpr double timingAddsToCallUs = 8;
constexpr double timingAddsToWorkUs = 5;

/// Takes off what timing the command has added to a time on the host.
double withoutTimingCost(double hostUs, const Activity& command, const Recording& recording) {
    if (!command.isTimed || command.isEstimated || !recording.queues[command.queue].hasOwnMemory) {
        return hostUs;
    }
    return std::max(hostUs - timingAddsToCallUs, hostUs / 4); // Another GPU may add less.
}

/// The sum over the occurrences of one habit.
struct Cost {
    std::uint64_t count = 0;
    double microseconds = 0;
    std::uint64_t bytes = 0;

    void add(double time, std::uint64_t size = 0) {
        ++count;
        microseconds += time;
        bytes += size;
    }
};

bool isUploadOrDownload(const Activity& activity) {
    return activity.kind == ksr::Kind::Upload || activity.kind == ksr::Kind::Download;
}

/// For how many nanoseconds the wait went on after the launch had ended. An activity's `call` is the host's
/// time inside the OpenCL function, and its `work` is the device's time, which is known only if `isTimed`.
/// span() is `work` if known. Otherwise it is empty for a queued command, and `call` for any other activity.
std::int64_t timeToReturn(const Activity& launch, const Activity& wait) {
    if (!launch.isTimed) {
        return 0;
    }
    return std::max<std::int64_t>(wait.call.end - std::max(launch.work.end, wait.call.start), 0);
}

/// Finds waits that lie between two launches of a thread, with no download or map that would need them.
void findWaitsAfterLaunches(const Recording& recording, Findings& findings) {
    if (!recording.extensionCalls.empty()) {
        return; // The program may be reading its results through calls that are not recorded.
    }
    struct Latest {
        const Activity* launch = nullptr; ///< Null once the program has read a result.
        const Activity* wait = nullptr;   ///< Null unless it came after that launch.
    };
    std::vector<Latest> byThread(recording.threads.size());
    std::uint64_t launches = 0;
    Cost cost;
    for (const Activity& activity : recording.activities) {
        auto& [launch, wait] = byThread[activity.thread];
        if (activity.kind == ksr::Kind::Launch) {
            // The device idles while the wait returns, and again between this launch's call and its start.
            if (wait != nullptr) {
                const std::int64_t timeToStart = activity.span().start - activity.call.start;
                const std::int64_t idleNs = timeToReturn(*launch, *wait) + timeToStart;
                cost.add(withoutTimingCost(TimeSpan{0, idleNs}.microseconds(), activity, recording));
            }
            ++launches;
            byThread[activity.thread] = {.launch = &activity, .wait = nullptr};
        } else if (activity.kind == ksr::Kind::Wait && launch != nullptr) {
            wait = &activity;
        } else if (activity.kind == ksr::Kind::Download || activity.kind == ksr::Kind::Map) {
            byThread[activity.thread] = {}; // The program needed that result.
        }
    }
    // It is a habit only if at least half of the launches are followed by such a wait.
    if (cost.count >= fewestWaits && 2 * cost.count >= launches) {
        findings.push_back(
            {"wait_after_launch", "A wait after every launch",
             fmt::format("After {} of its {} launches, the program waits, and reads no result before it "
                         "launches again.",
                         withThousands(cost.count), withThousands(launches)),
             "Commands in one queue run in order anyway, so call clFinish only when you need a result.",
             cost.microseconds});
    }
}

/// What queuing a launch costs, from the lengths of its calls. A full queue makes some calls longer, so this
/// is their lower quartile.
double usualCallUs(std::vector<double> callsUs) {
    const auto quartile = callsUs.begin() + static_cast<std::ptrdiff_t>(callsUs.size() / 4);
    std::ranges::nth_element(callsUs, quartile);
    return *quartile;
}

/// Finds launches and transfers that are so small that queuing them costs about as much as their work.
void findTinyCommands(const Recording& recording, Findings& findings) {
    std::vector<Cost> byKernel(recording.kernels.size());
    std::vector<double> launchCallsUs;
    Cost transfers;
    for (const Activity& activity : recording.activities) {
        // A command costs the host's time in the call and the device's time. A blocking call includes both.
        double time = activity.call.microseconds();
        if (!activity.blocks) {
            time += activity.span().microseconds();
        }
        if (activity.kind == ksr::Kind::Launch && activity.isTimed &&
            activity.work.microseconds() < tinyLaunchUs) {
            launchCallsUs.push_back(withoutTimingCost(activity.call.microseconds(), activity, recording));
            // A launch's `subject` is the index of its shape, which is a kernel with one grid and group.
            byKernel[recording.shapes[activity.subject].kernel].add(time);
        } else if (isUploadOrDownload(activity) && activity.amount <= tinyTransferBytes) {
            // A blocking call may also have waited for a kernel, which is not its own cost. So it counts as
            // at most its time on the device, plus tinyLaunchUs for queuing it.
            const double ownUs = std::min(time, activity.span().microseconds() + tinyLaunchUs);
            transfers.add(withoutTimingCost(ownUs, activity, recording), activity.amount);
        }
    }
    if (const std::size_t launches = launchCallsUs.size(); launches >= fewestTinyCommands) {
        const auto commonest = std::ranges::max_element(byKernel, {}, &Cost::count);
        findings.push_back(
            {"tiny_launches", "Many tiny launches",
             fmt::format("{} launches take under {} µs each. The commonest is {}.", withThousands(launches),
                         tinyLaunchUs,
                         recording.kernels[static_cast<std::size_t>(commonest - byKernel.begin())].name),
             "Give each launch more work, or fuse kernels that follow each other.",
             static_cast<double>(launches) * usualCallUs(std::move(launchCallsUs))});
    }
    if (transfers.count >= fewestTinyCommands) {
        findings.push_back(
            {"tiny_transfers", "Many tiny transfers",
             fmt::format("{} uploads and downloads move only {} each on average.",
                         withThousands(transfers.count), formatBytes(transfers.bytes / transfers.count)),
             "Gather them into a few large ones, or pass small values as kernel arguments.",
             transfers.microseconds});
    }
}

/// Finds uploads of data that has been downloaded before. The data is recognised by `content`, a hash of a
/// few of its words. That is 0 for some transfers, such as those that do not block. They are matched by
/// `subject`, a hash of their two ends: the buffer and the address on the host.
void findRoundTrips(const Recording& recording, Findings& findings) {
    using Key = std::tuple<std::uint32_t, std::uint64_t, std::uint32_t>; // the process, the size and a hash
    std::map<Key, const Activity*> byContent;
    std::map<Key, const Activity*> byEnds;
    Cost cost;
    for (const Activity& transfer : recording.activities) {
        if (!isUploadOrDownload(transfer) || transfer.amount < KiB) {
            continue;
        }
        const Key content{recording.threads[transfer.thread].process, transfer.amount, transfer.content};
        const Key ends{recording.threads[transfer.thread].process, transfer.amount, transfer.subject};
        if (transfer.kind == ksr::Kind::Download) {
            byContent[content] = &transfer;
            byEnds[ends] = &transfer;
            continue;
        }
        // This transfer is an upload. The download that it matches is taken out of its map, so that it counts
        // only once.
        const Activity* download = nullptr;
        if (transfer.content != 0) {
            download = std::exchange(byContent[content], nullptr);
        }
        const Activity* sameEnds = std::exchange(byEnds[ends], nullptr);
        if (sameEnds != nullptr && (sameEnds->content == 0 || transfer.content == 0)) {
            download = sameEnds;
        }
        if (download != nullptr) {
            cost.add(download->span().microseconds() + transfer.span().microseconds(), transfer.amount);
        }
    }
    // A single small round trip is not worth a finding.
    if (cost.count > 1 || cost.bytes >= MiB) {
        findings.push_back(
            {"round_trip", "Data goes down and up again",
             fmt::format("In {} of the uploads, {} in all, the program sends back what it has downloaded.",
                         withThousands(cost.count), formatBytes(cost.bytes)),
             "Leave the data on the device, and pass its buffer to the next kernel.", cost.microseconds});
    }
}

/// Finds large transfers from or to memory that is not pinned. Only a device with memory of its own counts.
void findPageableTransfers(const Recording& recording, Findings& findings) {
    Cost cost;
    for (const Activity& activity : recording.activities) {
        if (isUploadOrDownload(activity) && activity.isTimed && !activity.isPinned &&
            activity.amount >= MiB && recording.queues[activity.queue].hasOwnMemory) {
            cost.add(activity.work.microseconds(), activity.amount);
        }
    }
    if (cost.bytes >= 8 * MiB && cost.microseconds > 0) {
        // Pinned memory is usually at least twice as fast, so half of the time is at stake.
        findings.push_back(
            {"pageable_memory", "Transfers from pageable memory",
             fmt::format("Large transfers move {} at {} GB/s, from or to ordinary memory, which the driver "
                         "has to copy first.",
                         formatBytes(cost.bytes),
                         formatRounded(static_cast<double>(cost.bytes) / cost.microseconds / 1e3, 3)),
             "Use pinned memory: make a buffer with CL_MEM_ALLOC_HOST_PTR, map it once, and transfer from "
             "there.",
             cost.microseconds / 2});
    }
}

void findRepeatedBuilds(const Recording& recording, Findings& findings) {
    // A build's `amount` is its identity. That is 0 for a build that never counts as a repeat, such as that
    // of a binary.
    std::set<std::pair<std::uint32_t, std::uint64_t>> built; // by process and identity
    std::int64_t latestEnd = 0;                              // of the repeated builds so far
    Cost cost;
    for (const Activity& activity : recording.activities) {
        if (activity.kind != ksr::Kind::Build || activity.amount == 0) {
            continue;
        }
        const bool isFirst =
            built.emplace(recording.threads[activity.thread].process, activity.amount).second;
        if (!isFirst) {
            // The time in which builds run side by side counts once, so skip what earlier ones have covered.
            const std::int64_t uncountedFrom = std::clamp(latestEnd, activity.call.start, activity.call.end);
            cost.add(TimeSpan{uncountedFrom, activity.call.end}.microseconds());
            latestEnd = std::max(latestEnd, activity.call.end);
        }
    }
    if (cost.count > 0) {
        findings.push_back(
            {"repeated_build", "The same program is built again",
             fmt::format(
                 "In {} of the builds, the process has built the same source with the same options before.",
                 withThousands(cost.count)),
             "Build it once, and keep the cl_program.", cost.microseconds});
    }
}

/// The total time of all launches that have one shape, on devices with one number of compute units. A shape
/// is a kernel with one grid and group, and a launch's `subject` is its index in Recording::shapes.
struct DispatchCost {
    const Recording::Shape* shape;
    const Recording::Kernel* kernel;
    std::string title; ///< Of the kernel, as in the report.
    std::uint64_t computeUnits;
    double microseconds;
};

/// A finding if the dispatch has fewer groups than the device has compute units, so that some units idle.
std::optional<ProgramFinding> fewGroupsIn(const DispatchCost& dispatch) {
    // Without a group from the program, assume the smallest that fills a wave.
    std::uint64_t size = dispatch.kernel->wave;
    if (const std::optional<Extent>& group = dispatch.shape->group) {
        size = group->volume();
    }
    size = std::max<std::uint64_t>(size, 1);
    const std::uint64_t groups = std::max<std::uint64_t>(dispatch.shape->grid.volume() / size, 1);
    if (groups >= dispatch.computeUnits) {
        return std::nullopt;
    }
    const double idleShare = 1 - (static_cast<double>(groups) / static_cast<double>(dispatch.computeUnits));
    return ProgramFinding{"few_groups", "Too few groups",
                          fmt::format("{} ({}) has work for only {} of the {} compute units.", dispatch.title,
                                      dispatch.shape->describe(), groups, dispatch.computeUnits),
                          dispatch.shape->group
                              ? "Use smaller groups, or spread the work over more work-items."
                              : "Spread the work over more work-items.",
                          dispatch.microseconds * idleShare};
}

/// A finding if the group leaves much of its last wave empty.
std::optional<ProgramFinding> wastedLanesIn(const DispatchCost& dispatch) {
    // The size is 0 if the program left the group to the driver.
    const auto size = static_cast<double>(dispatch.shape->group.value_or(Extent{0}).volume());
    const auto wave = static_cast<double>(dispatch.kernel->wave);
    if (size == 0 || wave == 0) {
        return std::nullopt;
    }
    // The group is rounded up to whole waves, and the lanes that this adds are idle.
    const double waste = 1 - (size / (std::ceil(size / wave) * wave));
    constexpr double smallestWaste = 0.15;
    if (waste < smallestWaste) {
        return std::nullopt;
    }
    return ProgramFinding{
        "wasted_lanes", "A group wastes lanes",
        fmt::format("{} ({}) leaves {:.0f}% of the lanes idle, since the device runs waves of {}.",
                    dispatch.title, dispatch.shape->describe(), 100 * waste, wave),
        "Make the group a multiple of the wave, or let `kernelscope-cli tune -- PROGRAM` find one.",
        dispatch.microseconds * waste};
}

/// Sums the launches' times by dispatch, and applies the two rules above to each sum.
void findPoorDispatches(const Recording& recording, Findings& findings) {
    std::map<std::pair<std::uint32_t, std::uint64_t>, double> times; // by shape and number of compute units
    double totalUs = 0;
    for (const Activity& activity : recording.activities) {
        if (activity.kind == ksr::Kind::Launch) {
            const Recording::Queue& queue = recording.queues[activity.queue];
            const double addedUs = queue.hasOwnMemory ? timingAddsToWorkUs : 0;
            times[{activity.subject, queue.computeUnits}] +=
                std::max(activity.span().microseconds() - addedUs, 0.0);
            totalUs += activity.span().microseconds();
        }
    }
    const DistinctKernels kernels(recording);
    for (const auto rule : {fewGroupsIn, wastedLanesIn}) {
        // A kernel gets one finding, with the stakes of all its dispatches and the evidence of the worst.
        struct KernelFindings {
            ProgramFinding worst;
            double totalStakeUs = 0;
        };
        std::map<std::string, KernelFindings> byKernel;
        for (const auto& [key, time] : times) {
            const auto& [shapeIndex, computeUnits] = key;
            const Recording::Shape& shape = recording.shapes[shapeIndex];
            const Recording::Kernel& kernel = recording.kernels[shape.kernel];
            const std::string& title = kernels.all[kernels.indexByKernel[shape.kernel]].title;
            if (const auto finding = rule({&shape, &kernel, title, computeUnits, time})) {
                KernelFindings& entry = byKernel[title];
                if (finding->stakeUs >= entry.worst.stakeUs) {
                    entry.worst = *finding;
                }
                entry.totalStakeUs += finding->stakeUs;
            }
        }
        for (auto& [name, entry] : byKernel) {
            if (entry.totalStakeUs > notableShare * totalUs) {
                entry.worst.stakeUs = entry.totalStakeUs;
                findings.push_back(entry.worst);
            }
        }
    }
}

/// Lists the calls that have failed, with one sentence for each function and error.
void findFailures(const Recording& recording, Findings& findings) {
    const std::map<std::string, std::uint64_t> counts = recording.failureCounts();
    constexpr std::size_t mostSentences = 8;
    std::vector<std::string> sentences;
    for (const auto& [failure, count] : counts) {
        if (sentences.size() == mostSentences) {
            break;
        }
        if (count == 1) {
            sentences.push_back(failure + '.');
        } else {
            sentences.push_back(fmt::format("{} {} times.", failure, withThousands(count)));
        }
    }
    if (!counts.empty()) {
        findings.push_back({"failed_calls", "Calls have failed", fmt::to_string(fmt::join(sentences, " ")),
                            "Check that the program notices, since it may be skipping work."});
    }
}

} // namespace

std::string ProgramFinding::text() const {
    if (stakeUs > 0) {
        return fmt::format("{} Up to {} is at stake. {}", evidence, formatTime(stakeUs), advice);
    }
    return fmt::format("{} {}", evidence, advice);
}

std::vector<ProgramFinding> findingsOf(const Recording& recording) {
    Findings findings;
    for (const auto find : {findWaitsAfterLaunches, findTinyCommands, findRoundTrips, findPageableTransfers,
                            findRepeatedBuilds, findPoorDispatches, findFailures}) {
        find(recording, findings);
    }
    // Several threads or queues may lose time at once, so a sum can exceed the time that the program ran.
    for (ProgramFinding& finding : findings) {
        finding.stakeUs = std::min(finding.stakeUs, TimeSpan{0, recording.wallNs}.microseconds());
    }
    std::ranges::sort(findings, std::greater(), &ProgramFinding::stakeUs);
    return findings;
}

} // namespace kernelscope
