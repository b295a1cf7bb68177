#pragma once

#include "model/result.hpp"

#include <string>

namespace kernelscope {

// Keys that are equal for rows of the same job. Neither includes the device or the kernel source.

/// Identifies a job by the settings that the user gave, so `auto` matches `auto` whatever it chose.
std::string givenSettingsKey(const Result& row);
/// Identifies a job by the variant and dispatch that ran, whether the user or `auto` chose them.
std::string launchKey(const Result& row);

/// For --resume: removes from `batches` the jobs that already have a row in `rows`, and returns those rows.
std::vector<Result> removeFinishedJobs(std::span<Batch> batches, std::span<const Result> rows);

} // namespace kernelscope
