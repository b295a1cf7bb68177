#pragma once

#include "commands.hpp"

namespace kernelscope {

/// Tunes the groups of a program's busiest kernels, writes the overrides, and says what they gain. `groups`
/// is the text of --group, which also allows kernels that can observe their group.
ExitStatus tuneApplication(const Application& application, const std::string& overridesPath,
                           const std::string& groups);

} // namespace kernelscope
