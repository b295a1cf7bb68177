#pragma once

#include "jobs/file/job_file.hpp"
#include "jobs/file/t1_entry.hpp"

namespace kernelscope::t1 {

/// Reads the TuningParameters of a T1 file, the JSON input of Kernel Tuner and KTT. Their values are lists as
/// Python writes them, such as "[1] + [2**i for i in range(3, 6)]". Throws InputError.
std::vector<JobAxis> parametersIn(const Entry& list);

} // namespace kernelscope::t1
