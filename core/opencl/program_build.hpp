#pragma once

#include "opencl/device.hpp"

namespace kernelscope {

/// A line to append to a source, which changes whenever an included or linked file does. NVIDIA's cache
/// ignores included files, and would otherwise return a stale program.
std::string includeDigestLine(const IncludeFiles& includes);

/// Has the driver build `main`, and link it with any units in `includes`. Throws BuildError.
cl::Program buildProgram(const Device& device, const LinkedUnit& main, const IncludeFiles& includes);

} // namespace kernelscope
