#pragma once

#include "jobs/file/job_resolver.hpp"
#include "runs/sweep.hpp"

#include <span>
#include <vector>

namespace kernelscope {

/// Returns powers of two from 2^10 elements to well beyond the device's cache size.
std::vector<std::uint64_t> defaultSizes(const DeviceInfo& device);

/// Returns a job for every combination of the sweep's axes, on each device. Throws InputError for an unknown
/// variant, a bad parameter, or more than maxJobs jobs.
std::vector<Batch> expandSweep(const Sweep& sweep, std::span<const DeviceInfo> devices);

/// For those who measure only one size, and choose it unless the sweep does.
std::vector<Job> jobsAtUsualSize(Sweep sweep, const DeviceInfo& device);

/// For those who pick a few jobs. It is the whole sweep, except for a job file with too many combinations.
std::vector<Job> sampleSweep(const Sweep& sweep, const DeviceInfo& device);

Job jobOf(const Sweep& sweep, Workload workload);

/// The sweep must have a job file, and must outlive the resolver.
JobResolver resolverOf(const Sweep& sweep, bool areRanked = false);

/// The combinations of grid, group, wave and items.
std::vector<DispatchSettings> expandDispatches(const Sweep& sweep);

/// These count jobs and dispatches without creating them. Both throw InputError above maxJobs.
std::uint64_t countJobs(const Sweep& sweep, std::span<const DeviceInfo> devices);
std::uint64_t countDispatches(const Sweep& sweep);

/// Counts the dispatches or, for a job file, the combinations of its parameters.
std::uint64_t countShapes(const Sweep& sweep);

} // namespace kernelscope
