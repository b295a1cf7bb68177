#include "inspect/check_jobs.hpp"

#include "jobs/user_plan.hpp"
#include "runs/expansion.hpp"

namespace kernelscope {
namespace {

/// Several tiles of every GPU variant, and a last one that is not whole.
constexpr std::uint64_t builtInSize = 8501;
constexpr std::uint64_t mostElements = 4096;
constexpr std::size_t mostJobs = 40;
constexpr std::size_t mostCombinations = 6;

/// Nothing if the job cannot run at its size.
std::optional<JobShape> soundShapeOf(const Job& job) {
    try {
        JobShape shape = shapeOf(job);
        return shape.refusal ? std::nullopt : std::optional(std::move(shape));
    } catch (const InputError&) {
        return std::nullopt;
    }
}

/// Its work-items, its largest buffer or its arithmetic, whichever keeps the simulator busiest.
std::uint64_t costOf(const Job& job) {
    constexpr std::uint64_t flopsForAnElement = 128;
    const JobShape shape = shapeOf(job);
    std::uint64_t cost = std::max(shape.grid.volume(), shape.flops.value_or(0) / flopsForAnElement);
    for (std::size_t index = 0; index < shape.amounts.size(); ++index) {
        const JobArgument& argument = job.file->arguments[index];
        cost = std::max(cost, argument.amount.isGiven() && (argument.isFilled() || argument.isOutput())
                                  ? shape.countOf(index)
                                  : 0);
    }
    return cost;
}

bool isWholeGroups(const JobShape& shape) {
    const Extent group = shape.group.value_or(Extent());
    return shape.grid.x % group.x == 0 && shape.grid.y % group.y == 0 && shape.grid.z % group.z == 0;
}

/// Halves n, which keeps what divides it.
void shrink(Job& job, std::uint64_t fewestGroups) {
    while (job.problem.size > 1 && costOf(job) > mostElements) {
        Job half = job;
        half.problem.size /= 2;
        const auto next = soundShapeOf(half);
        // A kernel without a bounds check is right only while its grid is whole groups.
        if (!next || next->grid.volume() < fewestGroups * next->group.value_or(Extent()).volume() ||
            (isWholeGroups(shapeOf(job)) && !isWholeGroups(*next))) {
            return;
        }
        job = half;
    }
}

/// The combinations that can be made small, or else the one that comes nearest.
void keepSmallOnes(std::vector<Job>& jobs) {
    for (Job& job : jobs) {
        shrink(job, 2); // a race between groups needs two
    }
    Job cheapest = std::ranges::min(jobs, {}, costOf);
    std::erase_if(jobs, [](const Job& job) { return costOf(job) > 4 * mostElements; });
    if (jobs.empty()) {
        shrink(cheapest, 1);
        jobs = {cheapest};
    }
}

} // namespace

DeviceInfo checkingDevice() {
    return {.name = "Oclgrind Simulator", .platform = "Oclgrind", .maxBufferBytes = GiB};
}

std::vector<Job> checkJobsOf(Sweep sweep, bool sizeIsGiven) {
    sweep.isCheck = true;
    sweep.method.timeoutSeconds *= 4; // a simulator is thousands of times slower than a device
    if (!sizeIsGiven && sweep.jobFile) {
        sweep.sizes.resize(std::min<std::size_t>(sweep.sizes.size(), 1));
    } else if (!sizeIsGiven) {
        sweep.sizes = {sweep.fileValues.empty()
                           ? builtInSize
                           : std::min(builtInSize, sweep.fileValues.begin()->second->size())};
    }
    std::vector<Job> all = expandSweep(sweep, std::vector{checkingDevice()}).front().jobs;
    if (sweep.jobFile && std::ranges::any_of(all, [](const Job& job) { return !shapeOf(job).refusal; })) {
        std::erase_if(all, [](const Job& job) { return shapeOf(job).refusal.has_value(); });
        if (!sizeIsGiven) {
            keepSmallOnes(all);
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
