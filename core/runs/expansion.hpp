#pragma once

#include "jobs/file/job_resolver.hpp"
#include "runs/sweep.hpp"

#include <functional>
#include <span>
#include <vector>

namespace kernelscope {

/// Returns powers of two from 2^10 elements to well beyond the device's cache size, as far as its memory
/// allows. For a simulator, they end at 2^13.
std::vector<std::uint64_t> defaultSizes(const DeviceInfo& device);

/// Returns a job for every combination of the sweep's axes, on each device. Throws InputError for an unknown
/// variant, a bad parameter, or more than maxJobs jobs.
std::vector<Batch> expandSweep(const Sweep& sweep, std::span<const DeviceInfo> devices);

/// Returns the devices to run on. It may have to wait for a login or a cluster's queue, so its callers look
/// for mistakes in the options first.
using DeviceChooser = std::function<std::vector<DeviceInfo>()>;

/// Like expandSweep(), but asks for the devices only after all the work that does not depend on them.
std::vector<Batch> expandOnChosenDevices(const Sweep& sweep, const DeviceChooser& chooseDevices);

/// The sweep's jobs on one device. If a sweep of built-in cases gives no size, the jobs have one size instead
/// of all the defaultSizes(): 2^24, or the largest default size if that is smaller.
std::vector<Job> jobsAtUsualSize(Sweep sweep, const DeviceInfo& device);

/// Jobs for a caller that will pick only a few. They are the whole sweep, or a sample of it if a job file has
/// too many combinations.
std::vector<Job> sampleSweep(const Sweep& sweep, const DeviceInfo& device);

/// Throws InputError for the mistakes that show without a device and without making a job, such as an unknown
/// variant or a bad parameter.
void validateSweep(const Sweep& sweep);

/// Gives the workload the sweep's purpose, timing method and comment.
Job jobOf(const Sweep& sweep, Workload workload);

/// A resolver for the sweep's job file. The sweep must have one, and must outlive the resolver. A search sets
/// `areRanked`, since all its candidates must have one answer (see JobResolver).
JobResolver resolverOf(const Sweep& sweep, bool areRanked = false);

/// Every combination of the sweep's grids, groups, waves and items. "Items" is the number of elements that a
/// work-item handles in one step.
std::vector<DispatchSettings> expandDispatches(const Sweep& sweep);

/// These count jobs and dispatches without creating them. Both throw InputError above maxJobs.
std::uint64_t countJobs(const Sweep& sweep, std::span<const DeviceInfo> devices);
std::uint64_t countDispatches(const Sweep& sweep);

/// Counts the shapes, which are the ways to run one variant on one problem: the dispatches or, for a job
/// file, the combinations of its parameters and groups.
std::uint64_t countShapes(const Sweep& sweep);

} // namespace kernelscope
