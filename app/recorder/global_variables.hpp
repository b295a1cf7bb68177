#pragma once

#include "process.hpp"

namespace kernelscope::recorder {

/// Whether the OpenCL program seems to have variables in global memory, which last from one launch to the
/// next. They belong to one program object, so no other build of the source would see their values.
bool hasGlobalVariables(const Program& program, cl_program handle, cl_device_id device);

} // namespace kernelscope::recorder
