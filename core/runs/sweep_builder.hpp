#pragma once

#include "formats/dispatch_file.hpp"
#include "runs/run_options.hpp"
#include "runs/sweep.hpp"

namespace kernelscope {

/// Like readDispatchFile(), but also rejects an unknown variant. Throws InputError.
DispatchFile readCheckedDispatchFile(const std::string& path);

// The functions below throw an InputError that names the option at fault.

/// Validates the options, and reads the files that they name.
Sweep buildSweep(const RunOptions& options);

/// Like buildSweep(), but opens no file except a job file, so it is fast enough to run on every keystroke.
/// The sweep therefore lacks the source, the input's values and the dispatch file's settings.
Sweep parseTypedOptions(const RunOptions& options);

/// The value of --timeout, or the default if `typed` is empty.
double timeoutSecondsOf(const std::string& typed);

/// Replaces the dispatch file option with the file's values. Options that are already set take precedence.
RunOptions withDispatchFileRead(RunOptions options);

} // namespace kernelscope
