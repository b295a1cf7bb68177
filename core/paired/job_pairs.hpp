#pragma once

#include "paired/versus_campaign.hpp"
#include "runs/run_options.hpp"

namespace kernelscope {

/// The options of one side of `versus`. `name` is a job file, a source, or a built-in CASE:VARIANT.
RunOptions optionsOfSide(RunOptions options, const std::string& name);

/// Pairs each job of `after` with the job of `before` that solves the same problem with the same settings, or
/// else with the only job of `before` for that problem. A job without a partner gets a pair whose other side
/// is null. Throws InputError if no job has a partner.
std::vector<JobPair> pairJobs(std::vector<Job> before, std::vector<Job> after);

/// Makes the job that gave `row` in a run with the options `origin` again. Its number of samples, duration
/// and rounds are the defaults. Empty if one of the job's files has changed since. Throws InputError.
std::optional<Job> jobBehind(const Result& row, const RunOptions& origin, const DeviceInfo& device);

} // namespace kernelscope
