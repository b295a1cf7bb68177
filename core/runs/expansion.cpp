#include "runs/expansion.hpp"

#include "runs/job_space.hpp"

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

/// A JobSpace counts and makes a sweep's jobs. There is one kind for job files and one for the built-in
/// cases. Most functions below only call it, and enforce the limit on the number of jobs.
std::unique_ptr<JobSpace> jobSpaceOf(const Sweep& sweep) {
    if (sweep.jobFile) {
        return fileJobSpace(sweep);
    }
    return builtInJobSpace(sweep);
}

std::vector<Batch> batchesOf(const JobSpace::JobsOnDevice& jobsOn, std::span<const DeviceInfo> devices) {
    std::vector<Batch> batches;
    for (const DeviceInfo& device : devices) {
        batches.push_back({device, jobsOn(device)});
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
    // On a CPU, the largest size has as many elements as the cache has bytes, so four-byte elements fill the
    // cache four times. Simulators and GPUs have a fixed largest size.
    std::uint64_t largest = std::bit_ceil(std::clamp(device.cacheBytes, 4 * MiB, 256 * MiB));
    if (device.isSimulator()) {
        largest = 1U << 13U;
    } else if (device.isGpu) {
        largest = 1U << 28U;
    }
    // The largest size must also fit the device, even with elements of 8 bytes. One buffer stays below the
    // device's limit with room to spare, and an input and an output together may fill half of the memory.
    constexpr std::uint64_t widestElementBytes = 8;
    const std::uint64_t mostInOneBuffer = device.maxBufferBytes / (widestElementBytes + 1);
    const std::uint64_t mostInHalfOfMemory = device.memoryBytes / 2 / (2 * widestElementBytes);
    largest = std::min({largest, mostInOneBuffer, mostInHalfOfMemory});
    constexpr std::uint64_t smallest = 1U << 10U;
    std::vector<std::uint64_t> sizes{smallest};
    while (sizes.back() * 2 <= largest) {
        sizes.push_back(sizes.back() * 2);
    }
    return sizes;
}

std::vector<Job> jobsAtUsualSize(Sweep sweep, const DeviceInfo& device) {
    if (jobSpaceOf(sweep)->lacksSize()) {
        constexpr std::uint64_t usualElements = 1U << 24U;
        sweep.sizes = {std::min(usualElements, defaultSizes(device).back())};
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
    return jobSpaceOf(sweep)->shapeCount();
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
    const std::uint64_t jobs = jobSpaceOf(sweep)->jobCount(devices);
    requireFewEnoughJobs(jobs);
    if (jobs * sweep.method.rounds > maxJobs) {
        throw InputError(Option{"--rounds"}, "{} rounds of {} jobs are above the limit of {} measurements",
                         sweep.method.rounds, jobs, maxJobs);
    }
    return jobs;
}

std::vector<Batch> expandSweep(const Sweep& sweep, std::span<const DeviceInfo> devices) {
    countJobs(sweep, devices); // Throws if there are too many.
    return batchesOf(jobSpaceOf(sweep)->prepare(), devices);
}

std::vector<Batch> expandOnChosenDevices(const Sweep& sweep, const DeviceChooser& chooseDevices) {
    // Both counts are made only for what they throw. The first needs no devices, and refuses a job file with
    // too many combinations before prepare() makes them all.
    countJobs(sweep, /*devices=*/{});
    const JobSpace::JobsOnDevice jobsOn = jobSpaceOf(sweep)->prepare();
    const std::vector<DeviceInfo> devices = chooseDevices();
    countJobs(sweep, devices);
    return batchesOf(jobsOn, devices);
}

std::vector<Job> sampleSweep(const Sweep& sweep, const DeviceInfo& device) {
    return jobSpaceOf(sweep)->sampleJobs(device);
}

void validateSweep(const Sweep& sweep) {
    jobSpaceOf(sweep)->validate();
}

} // namespace kernelscope
