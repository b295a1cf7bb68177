#pragma once

#include "model/kernel_signature.hpp"
#include "model/user_workload.hpp"

namespace kernelscope {

/// Checks the job's arguments against the kernel's parameters. Throws an InputError that names the line of
/// the first mismatch.
void requireMatchingArguments(const UserWorkload& workload, const KernelSignature& kernel);

} // namespace kernelscope
