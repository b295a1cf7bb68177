#pragma once

#include "runs/run_options.hpp"
#include "runs/sweep.hpp"

namespace kernelscope {

// All throw InputError.

/// The job file that the options name or hold, with their --set values.
JobFile jobFileOf(const RunOptions& options);

/// A path in a job file is relative to that file.
std::string pathInJob(const RunOptions& options, const std::string& path);

/// Reads the source and the arrays that the sweep's job file names.
void loadJobFiles(const RunOptions& options, Sweep& sweep);

/// With the files that it includes, also from the job's -I folders.
CustomSource readSourceOfJob(const RunOptions& options, const JobFile& job);
/// The job's build options without its -I folders, whose files travel with the source.
std::string driverOptionsOf(const JobFile& job);

} // namespace kernelscope
