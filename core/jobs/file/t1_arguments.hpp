#pragma once

#include "jobs/file/t1_expressions.hpp"

namespace kernelscope::t1 {

/// Reads Arguments and ReferenceArguments of a T1 file, the JSON format of the tuners Kernel Tuner and KTT,
/// into a job that has its parameters and its launch. Throws InputError.
void readArguments(const Entry& kernel, const Translator& translator, JobFile& job);

} // namespace kernelscope::t1
