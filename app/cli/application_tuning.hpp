#pragma once

#include "commands.hpp"

namespace kernelscope {

/// Tunes the work-group sizes of a program's busiest kernels, writes the overrides, and says what they gain.
/// `groups` is the text of --group. Giving it also allows the tuning of kernels that can observe their
/// work-group size.
ExitStatus tuneApplication(const Application& application, const std::string& overridesPath,
                           const std::string& groups);

} // namespace kernelscope
