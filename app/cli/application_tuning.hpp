#pragma once

#include "commands.hpp"

namespace kernelscope {

/// Tunes the work-group sizes of a program's busiest kernels, and says what they gain. The sizes are written
/// as overrides, with which `apply` changes the program's launches. `groups` is the text of --group. Giving
/// it also allows the tuning of kernels that can observe their work-group size. `application` is the
/// program's name followed by its arguments.
ExitStatus tuneApplication(const Application& application, const std::string& overridesPath,
                           const std::string& groups);

} // namespace kernelscope
