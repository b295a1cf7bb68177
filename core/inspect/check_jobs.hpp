#pragma once

#include "runs/sweep.hpp"

#include <vector>

namespace kernelscope {

/// What stands for Oclgrind's device until a worker has opened it.
DeviceInfo checkingDevice();

/// The sweep's jobs at a size that a simulator gets through in seconds, unless the sweep gives sizes of its
/// own. Of many, it picks a spread. Throws InputError.
std::vector<Job> checkJobsOf(Sweep sweep, bool sizeIsGiven);

/// What a check divides its counts by. A job file's n may be the side of a matrix, so its largest buffer is
/// used.
std::uint64_t elementCountOf(const Job& job);

} // namespace kernelscope
