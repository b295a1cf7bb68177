#pragma once

#include "runs/sweep.hpp"

#include <vector>

namespace kernelscope {

/// A placeholder for Oclgrind's device, used until a worker has opened the real one.
DeviceInfo checkingDevice();

/// Returns the sweep's jobs, shrunk so that Oclgrind finishes in seconds unless `sizeIsGiven`. If there are
/// many jobs, it returns an evenly spaced subset. Throws InputError. The jobs have the purpose Check, and
/// four times the sweep's timeout.
std::vector<Job> checkJobsOf(Sweep sweep, bool sizeIsGiven);

/// Estimates the simulation cost as the maximum of work-items, buffer length and scaled operation count. A
/// buffer that is a whole file may be unable to shrink, so it does not count.
std::uint64_t simulationCostOf(const UserWorkload& workload);

/// Whether a simulator can run the workload in well under a minute.
bool isQuickToSimulate(const UserWorkload& workload);

/// The divisor for the per-element operation counts. For a job file it is the length of the largest buffer,
/// since n may be the side of a matrix.
std::uint64_t elementCountOf(const Job& job);

} // namespace kernelscope
