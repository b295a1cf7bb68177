#pragma once

#include "model/kernel_signature.hpp"
#include "model/user_workload.hpp"

namespace kernelscope {

/// Throws an InputError that names the line of the first argument that does not suit the kernel.
void requireMatchingArguments(const UserWorkload& workload, const KernelSignature& kernel);

} // namespace kernelscope
