#pragma once

#include "formats/dispatch_file.hpp"
#include "runs/run_options.hpp"
#include "runs/sweep.hpp"

namespace kernelscope {

/// Also refuses a variant that no case has. Throws InputError.
DispatchFile readCheckedDispatchFile(const std::string& path);

// All throw an InputError that names the option.

/// Checks what was typed, and reads the files that it names.
Sweep buildSweep(const RunOptions& options);

/// The same without opening any file but a job file, which is quick enough for every keystroke.
Sweep parseTypedOptions(const RunOptions& options);

/// Replaces a dispatch file by the values in it, except those that other options give.
RunOptions withDispatchFileRead(RunOptions options);

} // namespace kernelscope
