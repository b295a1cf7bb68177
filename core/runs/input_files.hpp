#pragma once

#include "runs/run_options.hpp"
#include "runs/run_outputs.hpp"
#include "runs/sweep.hpp"

namespace kernelscope {

struct OutputPath {
    const char* flag;
    std::string path; ///< Empty if the option was not given.
};

/// The files of --csv, --json, --trace and --dump, followed by `others`.
std::vector<OutputPath> outputPathsOf(const OutputOptions& outputs,
                                      const std::vector<OutputPath>& others = {});

/// Throws InputError if an output is a file that the run reads, by any name. `sweep` is built from `options`.
void requireInputsKept(const RunOptions& options, const Sweep& sweep, const std::vector<OutputPath>& outputs);

} // namespace kernelscope
