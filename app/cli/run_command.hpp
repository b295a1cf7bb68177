#pragma once

#include "common/run_flags.hpp"

namespace kernelscope {

/// `kernelscope-cli run`. Throws InputError and NoDeviceError.
ExitStatus runCommand(const RunOptions& options, const OutputOptions& outputs);

} // namespace kernelscope
