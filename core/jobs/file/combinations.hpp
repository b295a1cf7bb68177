#pragma once

#include "jobs/file/job_file.hpp"

namespace kernelscope {

// A point gives one value to each size and parameter of a job file. `groups` are the work-group sizes from
// --group. All functions here throw InputError.

/// Every combination of sizes, parameters and groups, with the groups varying fastest. If there are more than
/// maxJobs, it leaves out those that break a constraint, and the rest must be within that limit.
std::vector<JobPoint> pointsOf(const JobFile& file, std::span<const Extent> groups);

/// Each combination of the sizes, without parameters.
std::vector<JobPoint> sizePointsOf(JobFile file);

/// The same as pointsOf(), unless there are more than maxJobs combinations and at most maxCombinations. Then
/// each size gets a sample of a few hundred that meet the constraints. The sample is the same on every call.
std::vector<JobPoint> samplePointsOf(const JobFile& file, std::span<const Extent> groups);

/// The number of points that pointsOf() returns.
std::uint64_t countPoints(const JobFile& file, std::span<const Extent> groups);

/// Gives `free` parameters the first of their values that meet the constraints. Empty if none do.
std::optional<JobPoint> firstAllowedPoint(const JobFile& file, JobPoint point, std::span<const JobAxis> free);

} // namespace kernelscope
