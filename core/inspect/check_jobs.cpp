// Chooses the jobs that the check for faults runs. Oclgrind is thousands of times slower than a device, so
// they must be few and small.

#include "inspect/check_jobs.hpp"

#include "runs/expansion.hpp"

#include <functional>

namespace kernelscope {
namespace {

/// The size at which built-in cases are checked. It is large enough for several full tiles and a partial one
/// in every GPU variant.
constexpr std::uint64_t builtInSize = 8501;
/// A job file's sizes are halved until simulationCostOf() is at most this.
constexpr std::uint64_t mostElements = 4096;
constexpr std::size_t mostBuiltInJobs = 40;
constexpr std::size_t mostJobsOfJobFile = 6;

/// A kernel may be right only at its job's own size. So the Checker looks again at that size for a fault that
/// it has found at a lowered one, provided that simulationCostOf() the whole job is at most this.
constexpr std::uint64_t mostElementsToConfirm = 128 * mostElements;

/// The length of the largest buffer. One that holds all of a data file counts only with `countsWholeFiles`.
std::uint64_t largestBuffer(const UserWorkload& workload, bool countsWholeFiles) {
    std::uint64_t largest = 0;
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        const auto& file = workload.arrays[index].values;
        const std::uint64_t count = workload.buffers[index].count();
        const bool isWholeFile = file && file->size() <= count;
        if (countsWholeFiles || !isWholeFile) {
            largest = std::max(largest, count);
        }
    }
    return largest;
}

bool isWholeGroups(const UserLaunch& launch) {
    // Extent() is 1 on each axis, so a launch that leaves its group open always passes.
    const Extent group = launch.group.value_or(Extent());
    return launch.grid.x % group.x == 0 && launch.grid.y % group.y == 0 && launch.grid.z % group.z == 0;
}

/// Makes the jobs of a job file small enough for a simulator.
class Shrinker {
public:
    explicit Shrinker(const Sweep& sweep) : resolver_(resolverOf(sweep)) {}

    /// Shrinks every job, and drops those that stay too large. If all do, it keeps the cheapest, and lets
    /// that one shrink to a single work-group.
    void shrinkAndDropLarge(std::vector<Job>& jobs) {
        for (Job& job : jobs) {
            shrink(job, /*fewestGroups=*/2); // A data race between groups needs two of them.
        }
        Job cheapest =
            std::ranges::min(jobs, {}, [](const Job& job) { return simulationCostOf(job.user()); });
        // A job that could not be halved far enough still stays if it costs at most four times mostElements.
        std::erase_if(jobs, [](const Job& job) { return simulationCostOf(job.user()) > 4 * mostElements; });
        if (jobs.empty()) {
            shrink(cheapest, /*fewestGroups=*/1);
            jobs = {cheapest};
        }
    }

private:
    /// Returns the workload with one of its sizes halved, or nothing if it then cannot run or is no smaller.
    /// Halving keeps a size a multiple of the tile sizes, which are usually powers of two.
    std::optional<UserWorkload> halved(const UserWorkload& workload, const std::string& size,
                                       std::uint64_t fewestGroups) {
        const auto staysValid = [&](const UserLaunch& before, const UserLaunch& after) {
            if (before.grid == after.grid) {
                return true;
            }
            const bool hasEnoughGroups =
                after.grid.volume() >= fewestGroups * after.group.value_or(Extent()).volume();
            // A kernel without a bounds test needs a grid that is a multiple of the work-group size.
            const bool gainsPartialGroup = isWholeGroups(before) && !isWholeGroups(after);
            return hasEnoughGroups && !gainsPartialGroup;
        };
        // These are compared in order, so a halving that leaves the cost as it is still counts if it shrinks
        // the largest buffer or the first grid.
        const auto sizeOf = [](const UserWorkload& each) {
            return std::tuple(simulationCostOf(each), largestBuffer(each, /*countsWholeFiles=*/true),
                              each.launches.front().grid.volume());
        };
        try {
            // A point is one value for each size and parameter, and the resolver turns it into a workload.
            // That has a refusal if the values violate a constraint of the job file.
            JobPoint point = workload.point;
            point.sizes[size] = fmt::to_string(parseCount(point.sizes[size]) / 2);
            UserWorkload half = resolver_.resolve(point);
            const bool isUsable = point.sizes[size] != "0" && !half.refusal &&
                                  sizeOf(half) < sizeOf(workload) &&
                                  std::ranges::equal(workload.launches, half.launches, staysValid);
            if (!isUsable) {
                return std::nullopt;
            }
            return half;
        } catch (const InputError&) {
            return std::nullopt;
        }
    }

    /// Halves the largest size that can be halved.
    std::optional<UserWorkload> withAnySizeHalved(const UserWorkload& workload, std::uint64_t fewestGroups) {
        ParameterList sizes = parameterList(workload.point.sizes);
        // The minus sign puts the largest first.
        std::ranges::sort(sizes, {}, [](const Parameter& size) {
            return std::pair(-parseNumber(size.value).value_or(0), size.name);
        });
        for (const Parameter& size : sizes) {
            if (auto half = halved(workload, size.name, fewestGroups)) {
                return half;
            }
        }
        return std::nullopt;
    }

    /// Halves the job's sizes until it is cheap enough or none can be halved. No grid shrinks to fewer than
    /// `fewestGroups` work-groups. The original job is saved in Job::unshrunk.
    void shrink(Job& job, std::uint64_t fewestGroups) {
        while (simulationCostOf(job.user()) > mostElements) {
            const std::optional<UserWorkload> half = withAnySizeHalved(job.user(), fewestGroups);
            if (!half) {
                return;
            }
            if (!job.unshrunk) {
                job.unshrunk = std::make_shared<Job>(job);
            }
            job.workload = *half;
        }
    }

    JobResolver resolver_;
};

/// Reduces the sweep to one size: the first value of each of a job file's sizes, or else builtInSize, or the
/// length of the data file if that is shorter.
void chooseOneSize(Sweep& sweep) {
    if (sweep.jobFile) {
        JobFile file = *sweep.jobFile;
        for (JobAxis& size : file.sizes) {
            size.values.resize(1);
        }
        sweep.jobFile = std::make_shared<JobFile>(std::move(file));
    } else if (sweep.fileValues.empty()) {
        sweep.sizes = {builtInSize};
    } else {
        sweep.sizes = {std::min(builtInSize, sweep.fileValues.begin()->second->size())};
    }
}

/// Picks at most `most` jobs, evenly spaced from the first to the last.
std::vector<Job> evenlySpacedJobs(const std::vector<Job>& all, std::size_t most) {
    const std::size_t count = std::min(all.size(), most);
    std::vector<Job> jobs;
    for (std::size_t pick = 0; pick < count; ++pick) {
        const std::size_t lastPick = std::max<std::size_t>(count - 1, 1); // A divisor, so never 0.
        jobs.push_back(all[pick * (all.size() - 1) / lastPick]);
    }
    return jobs;
}

} // namespace

std::uint64_t simulationCostOf(const UserWorkload& workload) {
    // This many operations count as much as one work-item or one element.
    constexpr std::uint64_t flopsForAnElement = 128;
    std::uint64_t cost = std::max(workload.flops.value_or(0) / flopsForAnElement,
                                  largestBuffer(workload, /*countsWholeFiles=*/false));
    for (const UserLaunch& launch : workload.launches) {
        cost = std::max(cost, launch.grid.volume());
    }
    return cost;
}

std::uint64_t elementCountOf(const Job& job) {
    if (job.isBuiltIn()) {
        return std::max<std::uint64_t>(job.builtIn().problem.size, 1);
    }
    return std::max<std::uint64_t>(largestBuffer(job.user(), /*countsWholeFiles=*/true), 1);
}

bool isQuickToSimulate(const UserWorkload& workload) {
    return simulationCostOf(workload) <= mostElementsToConfirm;
}

DeviceInfo checkingDevice() {
    return {.name = "Oclgrind Simulator", .platform = "Oclgrind", .maxBufferBytes = GiB};
}

std::vector<Job> checkJobsOf(Sweep sweep, bool sizeIsGiven) {
    sweep.purpose = Purpose::Check;
    sweep.method.timeoutSeconds *= 4; // A simulator is thousands of times slower than a device.
    // A job file's size can also be given with --set, and not only with --size.
    if (sweep.jobFile && std::ranges::any_of(sweep.jobFile->sizes, &JobAxis::isAssigned)) {
        sizeIsGiven = true;
    }
    if (!sizeIsGiven) {
        chooseOneSize(sweep);
    }
    // This is the whole sweep, or only a sample if a job file has too many combinations.
    std::vector<Job> all = sampleSweep(sweep, checkingDevice());
    if (!sweep.jobFile) {
        return evenlySpacedJobs(all, mostBuiltInJobs);
    }
    // If the constraints refuse every job, the jobs stay, so that their rows can say why.
    const auto isRefused = [](const Job& job) { return job.user().refusal.has_value(); };
    if (!std::ranges::all_of(all, isRefused)) {
        std::erase_if(all, isRefused);
        if (!sizeIsGiven) {
            Shrinker(sweep).shrinkAndDropLarge(all);
        }
    }
    return evenlySpacedJobs(all, mostJobsOfJobFile);
}

} // namespace kernelscope
