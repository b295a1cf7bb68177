#pragma once

#include "commands.hpp"
#include "workflows/program_tuning.hpp"

namespace kernelscope {

/// Tunes the work-group sizes of a program's busiest kernels, and says what they gain. The sizes are written
/// as overrides, with which `apply` changes the program's launches. If the window has started this command,
/// the answer also goes to `outcomePath`.
ExitStatus tuneApplication(const ProgramTuningSettings& settings, const std::string& outcomePath);

} // namespace kernelscope
