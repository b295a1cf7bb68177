#pragma once

#include "process.hpp"

namespace kernelscope::recorder {

/// Null if the handle is not a kernel.
std::shared_ptr<Kernel> kernelOf(cl_kernel handle);

} // namespace kernelscope::recorder
