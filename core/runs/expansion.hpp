#pragma once

#include "jobs/file/job_resolver.hpp"
#include "runs/sweep.hpp"

#include <span>
#include <vector>

namespace kernelscope {

/// From 2^10 elements, doubling, to well past the device's caches.
std::vector<std::uint64_t> defaultSizes(const DeviceInfo& device);

/// Every combination of the sweep's axes, for each device. Throws InputError for a variant that no case
/// has, a bad parameter, or more than maxJobs jobs.
std::vector<Batch> expandSweep(const Sweep& sweep, std::span<const DeviceInfo> devices);

/// For a sweep with a job file, which must outlive the resolver.
JobResolver resolverOf(const Sweep& sweep);

/// The combinations of grid, group, wave and items.
std::vector<DispatchRequest> expandDispatches(const Sweep& sweep);

/// The numbers of jobs and dispatches, without making them. Both throw InputError above maxJobs.
std::uint64_t countJobs(const Sweep& sweep, std::span<const DeviceInfo> devices);
std::uint64_t countDispatches(const Sweep& sweep);

/// The dispatches, or a job file's combinations of parameters.
std::uint64_t countShapes(const Sweep& sweep);

} // namespace kernelscope
