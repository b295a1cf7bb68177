#pragma once

#include "model/result.hpp"

#include <string>

namespace kernelscope {

// Texts that are equal for rows of the same job. Neither says anything of the device or the source.

/// By what was asked for, so `auto` matches `auto` whatever it chose.
std::string requestKey(const Result& row);
/// By what was launched, whoever chose it.
std::string launchKey(const Result& row);

/// Takes the jobs that `rows` hold out of the batches, and returns the rows that stand for them.
std::vector<Result> removeFinishedJobs(std::span<Batch> batches, std::span<const Result> rows);

} // namespace kernelscope
