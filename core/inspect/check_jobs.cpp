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

/// Returns the element count of the largest buffer among the arguments that `counts` accepts.
std::uint64_t largestBuffer(const UserWorkload& workload,
                            const std::function<bool(std::size_t argument)>& counts) {
    std::uint64_t largest = 0;
    for (std::size_t index = 0; index < workload.launch.arguments.size(); ++index) {
        if (workload.program->arguments[index].isBuffer() && counts(index)) {
            largest = std::max(largest, workload.countOf(index));
        }
    }
    return largest;
}

bool isWholeGroups(const UserLaunch& launch) {
    const Extent group = launch.group.value_or(Extent());
    return launch.grid.x % group.x == 0 && launch.grid.y % group.y == 0 && launch.grid.z % group.z == 0;
}

/// Makes the jobs of a job file small enough for a simulator.
class Shrinker {
public:
    explicit Shrinker(const Sweep& sweep) : file_(*sweep.jobFile), resolver_(resolverOf(sweep)) {}

    /// Keeps the jobs that can be shrunk enough. If none can, keeps the cheapest.
    void keepSmallOnes(std::vector<Job>& jobs) {
        for (Job& job : jobs) {
            shrink(job.user(), 2); // A race between groups needs two of them.
        }
        Job cheapest = std::ranges::min(jobs, {}, [this](const Job& job) { return costOf(job.user()); });
        std::erase_if(jobs, [this](const Job& job) { return costOf(job.user()) > 4 * mostElements; });
        if (jobs.empty()) {
            shrink(cheapest.user(), 1);
            jobs = {cheapest};
        }
    }

private:
    /// Estimates the simulation cost as the maximum of work-items, buffer length and scaled operation count.
    [[nodiscard]] std::uint64_t costOf(const UserWorkload& workload) const {
        constexpr std::uint64_t flopsForAnElement = 128;
        // A buffer without a count takes its length from its file, so it cannot shrink.
        const auto canShrink = [this](std::size_t argument) {
            return file_.arguments[argument].amount.isGiven();
        };
        return std::max({workload.launch.grid.volume(), workload.flops.value_or(0) / flopsForAnElement,
                         largestBuffer(workload, canShrink)});
    }

    /// Returns the workload at half its size, or empty if it cannot run at that size.
    std::optional<UserWorkload> halved(const UserWorkload& workload) {
        try {
            UserWorkload half = resolver_.resolve(workload.size / 2, workload.launch.parameters);
            return half.refusal ? std::nullopt : std::optional(std::move(half));
        } catch (const InputError&) {
            return std::nullopt;
        }
    }

    /// Halving keeps n a multiple of the tile sizes, which are usually powers of two.
    void shrink(UserWorkload& workload, std::uint64_t fewestGroups) {
        while (workload.size > 1 && costOf(workload) > mostElements) {
            const auto half = halved(workload);
            // A kernel without a bounds check needs a grid that is a multiple of the work-group size.
            if (!half ||
                half->launch.grid.volume() < fewestGroups * half->launch.group.value_or(Extent()).volume() ||
                (isWholeGroups(workload.launch) && !isWholeGroups(half->launch))) {
                return;
            }
            workload = *half;
        }
    }

    const JobFile& file_;
    JobResolver resolver_;
};

} // namespace

std::uint64_t elementCountOf(const Job& job) {
    const std::uint64_t elements = job.isBuiltIn()
                                       ? job.builtIn().problem.size
                                       : largestBuffer(job.user(), [](std::size_t) { return true; });
    return std::max<std::uint64_t>(elements, 1);
}

DeviceInfo checkingDevice() {
    return {.name = "Oclgrind Simulator", .platform = "Oclgrind", .maxBufferBytes = GiB};
}

std::vector<Job> checkJobsOf(Sweep sweep, bool sizeIsGiven) {
    sweep.purpose = Purpose::Check;
    sweep.method.timeoutSeconds *= 4; // a simulator is thousands of times slower than a device
    if (!sizeIsGiven && sweep.jobFile) {
        sweep.sizes.resize(std::min<std::size_t>(sweep.sizes.size(), 1));
    } else if (!sizeIsGiven) {
        sweep.sizes = {sweep.fileValues.empty()
                           ? builtInSize
                           : std::min(builtInSize, sweep.fileValues.begin()->second->size())};
    }
    std::vector<Job> all = expandSweep(sweep, std::vector{checkingDevice()}).front().jobs;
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
