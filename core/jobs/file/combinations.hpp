#pragma once

#include "jobs/file/job_file.hpp"

namespace kernelscope {

/// Returns the number of combinations of the parameters' values. Throws InputError if it exceeds maxJobs.
std::uint64_t countCombinations(const std::vector<JobParameter>& parameters);

/// Returns the combination with this number, counted from 0. The last parameter varies fastest.
Parameters combinationAt(const std::vector<JobParameter>& parameters, std::uint64_t number);

} // namespace kernelscope
