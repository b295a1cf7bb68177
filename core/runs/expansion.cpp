#include "runs/expansion.hpp"

#include "cases/catalogue.hpp"
#include "cases/variant_choice.hpp"
#include "jobs/file/combinations.hpp"

#include <bit>

namespace kernelscope {
namespace {

template <typename T>
std::vector<std::optional<T>> orAutomatic(const std::vector<T>& axis) {
    return axis.empty() ? std::vector<std::optional<T>>(1)
                        : std::vector<std::optional<T>>(axis.begin(), axis.end());
}

/// A problem without its size, and the variants that are to solve it.
struct Task {
    Problem problem;
    std::vector<std::string> variants;
};

std::vector<Task> tasksOf(const Sweep& sweep) {
    std::vector<Task> tasks;
    for (const auto& [name, variants] : variantsByCase(sweep.cases, sweep.variants)) {
        const BuiltInCase& builtInCase = findCase(name);
        for (const ElementType type :
             sweep.types.empty() ? std::vector{builtInCase.facts().defaultType} : sweep.types) {
            DataSource data = sweep.data;
            if (!sweep.fileValues.empty()) {
                data.values = sweep.fileValues.at(type);
            }
            tasks.push_back({{builtInCase.name(), type, 0, data,
                              builtInCase.resolveParameters(sweep.parameters, type, data)},
                             variants});
        }
    }
    return tasks;
}

std::vector<std::uint64_t> sizesOf(const Sweep& sweep, const DeviceInfo& device) {
    if (!sweep.sizes.empty()) {
        return sweep.sizes;
    }
    return sweep.fileValues.empty() ? defaultSizes(device)
                                    : std::vector{sweep.fileValues.begin()->second->size()};
}

/// Jobs that share an input are consecutive, so that the worker generates it only once.
void addJobs(Batch& batch, const Sweep& sweep, Task task, const std::vector<DispatchSettings>& dispatches) {
    for (const std::uint64_t size : sizesOf(sweep, batch.device)) {
        task.problem.size = size;
        if (batch.device.isHost) { // The host baseline has no variants and no dispatch.
            batch.jobs.push_back(
                jobOf(sweep, workloadFor(task.problem, automaticVariant, batch.device, sweep.source)));
            continue;
        }
        for (const std::string& variant : task.variants) {
            BuiltInWorkload workload = workloadFor(task.problem, variant, batch.device, sweep.source);
            for (const DispatchSettings& dispatch : dispatches) {
                workload.dispatch = dispatch;
                batch.jobs.push_back(jobOf(sweep, workload));
            }
        }
    }
}

std::vector<Job> jobsAt(const Sweep& sweep, std::span<const JobPoint> points) {
    JobResolver resolver = resolverOf(sweep);
    std::vector<Job> jobs;
    jobs.reserve(points.size());
    for (const JobPoint& point : points) {
        jobs.push_back(jobOf(sweep, resolver.resolve(point)));
    }
    return jobs;
}

std::uint64_t countBuiltInJobs(const Sweep& sweep, std::span<const DeviceInfo> devices) {
    const std::uint64_t dispatches = countDispatches(sweep);
    std::uint64_t jobs = 0;
    for (const auto& [name, variants] : variantsByCase(sweep.cases, sweep.variants)) {
        for (const DeviceInfo& device : devices) {
            jobs += sizesOf(sweep, device).size() * std::max<std::size_t>(sweep.types.size(), 1) *
                    (device.isHost ? 1 : variants.size() * dispatches);
        }
    }
    return jobs;
}

} // namespace

Job jobOf(const Sweep& sweep, Workload workload) {
    return {std::move(workload), sweep.purpose, sweep.method, sweep.comment};
}

JobResolver resolverOf(const Sweep& sweep, bool areRanked) {
    return {*sweep.jobFile, *sweep.jobInputs, sweep.data.seed, sweep.purpose, areRanked};
}

std::vector<std::uint64_t> defaultSizes(const DeviceInfo& device) {
    // Use the cache size in bytes as the element count: four-byte elements then fill the cache four times.
    std::uint64_t largest = std::bit_ceil(std::clamp(device.cacheBytes, 4 * MiB, 256 * MiB));
    if (device.isSimulator()) {
        largest = 1U << 13U;
    } else if (device.isGpu) {
        largest = 1U << 28U;
    }
    // Leave room for an input and an output of the widest type, with half of the memory to spare.
    largest = std::min({largest, device.maxBufferBytes / 9, device.memoryBytes / 32});
    std::vector<std::uint64_t> sizes{KiB};
    while (sizes.back() * 2 <= largest) {
        sizes.push_back(sizes.back() * 2);
    }
    return sizes;
}

std::vector<Job> jobsAtUsualSize(Sweep sweep, const DeviceInfo& device) {
    if (!sweep.jobFile && sweep.sizes.empty() && sweep.fileValues.empty()) {
        sweep.sizes = {std::min(16 * MiB, defaultSizes(device).back())};
    }
    return expandSweep(sweep, std::span(&device, 1)).front().jobs;
}

std::uint64_t countDispatches(const Sweep& sweep) {
    std::uint64_t count = 1;
    for (const std::size_t length :
         {sweep.grids.size(), sweep.groups.size(), sweep.waves.size(), sweep.items.size()}) {
        count = saturatingProduct(count, std::max<std::size_t>(length, 1));
    }
    requireFewEnoughJobs(count);
    return count;
}

std::uint64_t countShapes(const Sweep& sweep) {
    if (!sweep.jobFile) {
        return countDispatches(sweep);
    }
    std::uint64_t count = countDispatches(sweep);
    for (const JobAxis& parameter : sweep.jobFile->parameters) {
        count = saturatingProduct(count, parameter.values.size());
    }
    return count;
}

std::vector<DispatchSettings> expandDispatches(const Sweep& sweep) {
    countDispatches(sweep);
    std::vector<DispatchSettings> dispatches;
    for (const auto& grid : orAutomatic(sweep.grids)) {
        for (const auto& group : orAutomatic(sweep.groups)) {
            for (const auto& wave : orAutomatic(sweep.waves)) {
                for (const auto& items : orAutomatic(sweep.items)) {
                    dispatches.push_back({grid, group, wave, items});
                }
            }
        }
    }
    return dispatches;
}

std::uint64_t countJobs(const Sweep& sweep, std::span<const DeviceInfo> devices) {
    const std::uint64_t jobs = sweep.jobFile ? devices.size() * countPoints(*sweep.jobFile, sweep.groups)
                                             : countBuiltInJobs(sweep, devices);
    requireFewEnoughJobs(jobs);
    if (jobs * sweep.method.rounds > maxJobs) {
        throw InputError(Option{"--rounds"}, "{} rounds of {} jobs are above the limit of {} measurements",
                         sweep.method.rounds, jobs, maxJobs);
    }
    return jobs;
}

std::vector<Batch> expandSweep(const Sweep& sweep, std::span<const DeviceInfo> devices) {
    countJobs(sweep, devices);
    const std::vector<DispatchSettings> dispatches = expandDispatches(sweep);
    const std::vector<Task> tasks = sweep.jobFile ? std::vector<Task>() : tasksOf(sweep);
    const std::vector<Job> jobsOfFile =
        sweep.jobFile ? jobsAt(sweep, pointsOf(*sweep.jobFile, sweep.groups)) : std::vector<Job>();
    std::vector<Batch> batches;
    for (const DeviceInfo& device : devices) {
        batches.push_back({device, jobsOfFile});
        for (const Task& task : tasks) {
            addJobs(batches.back(), sweep, task, dispatches);
        }
    }
    return batches;
}

std::vector<Job> sampleSweep(const Sweep& sweep, const DeviceInfo& device) {
    return sweep.jobFile ? jobsAt(sweep, samplePointsOf(*sweep.jobFile, sweep.groups))
                         : expandSweep(sweep, std::span(&device, 1)).front().jobs;
}

} // namespace kernelscope
