#pragma once

#include "process.hpp"

namespace kernelscope::recorder {

/// What the recorder knows about the kernel. A kernel that it has not seen yet is added. Null if the handle
/// is not a kernel.
std::shared_ptr<Kernel> kernelOf(cl_kernel handle);

} // namespace kernelscope::recorder
