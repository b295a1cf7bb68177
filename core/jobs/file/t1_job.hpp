#pragma once

#include "jobs/file/job_file.hpp"

namespace kernelscope {

/// Whether a job's text is meant as T1. No TOML file starts with a brace.
bool isT1Text(std::string_view text);

/// Reads T1, the tuning input of Kernel Tuner and KTT, into a job without a name. Throws an InputError that
/// names the line and the key.
JobFile parseT1(std::string_view text);

} // namespace kernelscope
