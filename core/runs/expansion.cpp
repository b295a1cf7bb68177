#include "runs/expansion.hpp"

#include "cases/catalogue.hpp"
#include "cases/variant_choice.hpp"
#include "jobs/file/combinations.hpp"

#include <bit>

namespace kernelscope {
namespace {

/// The values of an axis. An axis that was not given has a single empty value, which means automatic.
template <typename T>
std::vector<std::optional<T>> orAutomatic(const std::vector<T>& axis) {
    std::vector<std::optional<T>> values(axis.begin(), axis.end());
    if (values.empty()) {
        values.emplace_back();
    }
    return values;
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
        std::vector<ElementType> types = sweep.types;
        if (types.empty()) {
            types.push_back(builtInCase.facts().defaultType);
        }
        for (const ElementType type : types) {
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
    if (!sweep.fileValues.empty()) {
        return {sweep.fileValues.begin()->second->size()};
    }
    return defaultSizes(device);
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
            const std::uint64_t problems =
                sizesOf(sweep, device).size() * std::max<std::size_t>(sweep.types.size(), 1);
            if (device.isHost) {
                jobs += problems;
            } else {
                jobs += problems * variants.size() * dispatches;
            }
        }
    }
    return jobs;
}

/// The part of a sweep's jobs that is the same on every device.
struct CommonWork {
    std::vector<DispatchSettings> dispatches;
    std::vector<Task> tasks;     ///< Empty for a job file.
    std::vector<Job> jobsOfFile; ///< Empty for the built-in cases.
};

CommonWork commonWorkOf(const Sweep& sweep) {
    CommonWork work;
    work.dispatches = expandDispatches(sweep);
    if (sweep.jobFile) {
        work.jobsOfFile = jobsAt(sweep, pointsOf(*sweep.jobFile, sweep.groups));
    } else {
        work.tasks = tasksOf(sweep);
    }
    return work;
}

std::vector<Batch> batchesOf(const Sweep& sweep, const CommonWork& work,
                             std::span<const DeviceInfo> devices) {
    std::vector<Batch> batches;
    for (const DeviceInfo& device : devices) {
        Batch batch{device, work.jobsOfFile};
        for (const Task& task : work.tasks) {
            addJobs(batch, sweep, task, work.dispatches);
        }
        batches.push_back(std::move(batch));
    }
    return batches;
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
    std::uint64_t count = countDispatches(sweep);
    if (sweep.jobFile) {
        for (const JobAxis& parameter : sweep.jobFile->parameters) {
            count = saturatingProduct(count, parameter.values.size());
        }
    }
    return count;
}

std::vector<DispatchSettings> expandDispatches(const Sweep& sweep) {
    countDispatches(sweep); // Throws if there are too many.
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
    std::uint64_t jobs = 0;
    if (sweep.jobFile) {
        jobs = devices.size() * countPoints(*sweep.jobFile, sweep.groups);
    } else {
        jobs = countBuiltInJobs(sweep, devices);
    }
    requireFewEnoughJobs(jobs);
    if (jobs * sweep.method.rounds > maxJobs) {
        throw InputError(Option{"--rounds"}, "{} rounds of {} jobs are above the limit of {} measurements",
                         sweep.method.rounds, jobs, maxJobs);
    }
    return jobs;
}

std::vector<Batch> expandSweep(const Sweep& sweep, std::span<const DeviceInfo> devices) {
    countJobs(sweep, devices); // Throws if there are too many.
    return batchesOf(sweep, commonWorkOf(sweep), devices);
}

std::vector<Batch> expandOnChosenDevices(const Sweep& sweep, const DeviceChooser& chooseDevices) {
    // The first count refuses a job file with too many combinations, before they are all made.
    countJobs(sweep, {});
    const CommonWork work = commonWorkOf(sweep);
    const std::vector<DeviceInfo> devices = chooseDevices();
    countJobs(sweep, devices);
    return batchesOf(sweep, work, devices);
}

std::vector<Job> sampleSweep(const Sweep& sweep, const DeviceInfo& device) {
    if (sweep.jobFile) {
        return jobsAt(sweep, samplePointsOf(*sweep.jobFile, sweep.groups));
    }
    return expandSweep(sweep, std::span(&device, 1)).front().jobs;
}

} // namespace kernelscope
