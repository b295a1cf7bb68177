#pragma once

#include "runs/run_options.hpp"
#include "runs/run_outputs.hpp"
#include "runs/sweep.hpp"

namespace kernelscope {

/// A file that a run will write, and the option that named it.
struct OutputPath {
    const char* flag;
    std::string path; ///< Empty if the option was not given.
};

/// The files of --csv, --json, --trace and --dump. A --csv that names standard output is left out.
std::vector<OutputPath> outputPathsOf(const OutputOptions& outputs);

/// Throws InputError if an output would overwrite a file that the run reads, even through a link. `sweep`
/// must have been built from `options`.
void requireInputsNotOverwritten(const RunOptions& options, const Sweep& sweep,
                                 const std::vector<OutputPath>& outputs);

/// The absolute paths of the Python files that the sweep's jobs would execute.
std::vector<std::string> pythonFilesOf(const Sweep& sweep);

} // namespace kernelscope
