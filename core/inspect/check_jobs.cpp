#include "inspect/check_jobs.hpp"

#include "runs/expansion.hpp"

#include <functional>

namespace kernelscope {
namespace {

/// Large enough for several full tiles and a partial one in every GPU variant.
constexpr std::uint64_t builtInSize = 8501;
constexpr std::uint64_t mostElements = 4096;
constexpr std::size_t mostJobs = 40;
constexpr std::size_t mostCombinations = 6;

/// A finding at a lowered size is confirmed at the job's own if that costs at most this.
constexpr std::uint64_t mostElementsToConfirm = 128 * mostElements;

std::uint64_t largestBuffer(const UserWorkload& workload, bool countsFiles) {
    std::uint64_t largest = 0;
    for (std::size_t index = 0; index < workload.buffers.size(); ++index) {
        const auto& file = workload.arrays[index].values;
        const std::uint64_t count = workload.buffers[index].count();
        largest = countsFiles || !file || file->size() > count ? std::max(largest, count) : largest;
    }
    return largest;
}

/// Estimates the simulation cost as the maximum of work-items, buffer length and scaled operation count. A
/// buffer that is a whole file may be unable to shrink, so it does not count.
std::uint64_t costOf(const UserWorkload& workload) {
    constexpr std::uint64_t flopsForAnElement = 128;
    std::uint64_t cost =
        std::max(workload.flops.value_or(0) / flopsForAnElement, largestBuffer(workload, false));
    for (const UserLaunch& launch : workload.launches) {
        cost = std::max(cost, launch.grid.volume());
    }
    return cost;
}

bool isWholeGroups(const UserLaunch& launch) {
    const Extent group = launch.group.value_or(Extent());
    return launch.grid.x % group.x == 0 && launch.grid.y % group.y == 0 && launch.grid.z % group.z == 0;
}

/// Makes the jobs of a job file small enough for a simulator.
class Shrinker {
public:
    explicit Shrinker(const Sweep& sweep) : resolver_(resolverOf(sweep)) {}

    /// Keeps the jobs that can be shrunk enough. If none can, keeps the cheapest.
    void keepSmallOnes(std::vector<Job>& jobs) {
        for (Job& job : jobs) {
            shrink(job, 2); // A race between groups needs two of them.
        }
        Job cheapest = std::ranges::min(jobs, {}, [](const Job& job) { return costOf(job.user()); });
        std::erase_if(jobs, [](const Job& job) { return costOf(job.user()) > 4 * mostElements; });
        if (jobs.empty()) {
            shrink(cheapest, 1);
            jobs = {cheapest};
        }
    }

private:
    /// Halving keeps a size a multiple of the tile sizes, which are usually powers of two. Empty if the job
    /// cannot run like that, or gets no smaller.
    std::optional<UserWorkload> halved(const UserWorkload& workload, const std::string& size,
                                       std::uint64_t fewestGroups) {
        // A kernel without a bounds check needs a grid that is a multiple of the work-group size.
        const auto staysSound = [&](const UserLaunch& before, const UserLaunch& after) {
            return before.grid == after.grid ||
                   (after.grid.volume() >= fewestGroups * after.group.value_or(Extent()).volume() &&
                    (isWholeGroups(after) || !isWholeGroups(before)));
        };
        const auto bulkOf = [](const UserWorkload& each) {
            return std::tuple(costOf(each), largestBuffer(each, true), each.launches.front().grid.volume());
        };
        try {
            JobPoint point = workload.point;
            point.sizes[size] = fmt::to_string(parseCount(point.sizes[size]) / 2);
            UserWorkload half = resolver_.resolve(point);
            const bool isBetter = point.sizes[size] != "0" && !half.refusal &&
                                  bulkOf(half) < bulkOf(workload) &&
                                  std::ranges::equal(workload.launches, half.launches, staysSound);
            return isBetter ? std::optional(std::move(half)) : std::nullopt;
        } catch (const InputError&) {
            return std::nullopt;
        }
    }

    void shrink(Job& job, std::uint64_t fewestGroups) {
        while (costOf(job.user()) > mostElements) {
            ParameterList sizes = parameterList(job.user().point.sizes);
            std::ranges::sort(sizes, {}, [](const Parameter& size) {
                return std::pair(-parseNumber(size.value).value_or(0), size.name);
            });
            std::optional<UserWorkload> half;
            for (const Parameter& size : sizes) {
                half = half ? half : halved(job.user(), size.name, fewestGroups);
            }
            if (!half) {
                return;
            }
            job.unshrunk = job.unshrunk ? job.unshrunk : std::make_shared<Job>(job);
            job.workload = *half;
        }
    }

    JobResolver resolver_;
};

} // namespace

std::uint64_t elementCountOf(const Job& job) {
    return std::max<std::uint64_t>(
        job.isBuiltIn() ? job.builtIn().problem.size : largestBuffer(job.user(), true), 1);
}

bool isQuickToSimulate(const UserWorkload& workload) {
    return costOf(workload) <= mostElementsToConfirm;
}

DeviceInfo checkingDevice() {
    return {.name = "Oclgrind Simulator", .platform = "Oclgrind", .maxBufferBytes = GiB};
}

std::vector<Job> checkJobsOf(Sweep sweep, bool sizeIsGiven) {
    sweep.purpose = Purpose::Check;
    sweep.method.timeoutSeconds *= 4; // a simulator is thousands of times slower than a device
    // --set may give a size as well as --size.
    sizeIsGiven =
        sizeIsGiven || (sweep.jobFile && std::ranges::any_of(sweep.jobFile->sizes, &JobAxis::isAssigned));
    if (!sizeIsGiven && sweep.jobFile) {
        JobFile file = *sweep.jobFile;
        std::ranges::for_each(file.sizes, [](JobAxis& size) { size.values.resize(1); });
        sweep.jobFile = std::make_shared<JobFile>(std::move(file));
    } else if (!sizeIsGiven) {
        sweep.sizes = {sweep.fileValues.empty()
                           ? builtInSize
                           : std::min(builtInSize, sweep.fileValues.begin()->second->size())};
    }
    std::vector<Job> all = sampleSweep(sweep, checkingDevice());
    const auto isRefused = [](const Job& job) { return job.user().refusal.has_value(); };
    if (sweep.jobFile && !std::ranges::all_of(all, isRefused)) {
        std::erase_if(all, isRefused);
        if (!sizeIsGiven) {
            Shrinker(sweep).keepSmallOnes(all);
        }
    }
    const std::size_t count = std::min(all.size(), sweep.jobFile ? mostCombinations : mostJobs);
    std::vector<Job> jobs;
    jobs.reserve(count);
    for (std::size_t pick = 0; pick < count; ++pick) {
        jobs.push_back(all[pick * (all.size() - 1) / std::max<std::size_t>(count - 1, 1)]);
    }
    return jobs;
}

} // namespace kernelscope
