#pragma once

#include "jobs/file/job_file.hpp"

namespace kernelscope {

/// How many combinations the parameters' values make. Throws InputError above maxJobs.
std::uint64_t countCombinations(const std::vector<JobParameter>& parameters);

/// One of them, by its number from 0. The last parameter varies fastest.
Parameters combinationAt(const std::vector<JobParameter>& parameters, std::uint64_t number);

} // namespace kernelscope
