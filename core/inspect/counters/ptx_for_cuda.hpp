#pragma once

#include "plan/launch_plan.hpp"

namespace kernelscope {

/// The array in constant memory that holds a launch's constant arguments.
inline constexpr auto constantArrayName = "kernelscope_constant";

/// The memory that a parameter of a kernel in PTX points into.
enum class PtxParameter : std::uint8_t { Other, Local, Constant };

/// Throws Unsupported if the PTX lacks the kernel, or if CUDA cannot pass one of its arguments.
std::vector<PtxParameter> parametersInPtx(const std::string& ptx, const std::string& kernel);

/// Changes what NVIDIA's OpenCL compiler has made, so that CUDA can launch `kernel`. A local or constant
/// argument must then be an offset, into the launch's dynamic shared memory or into the constant array.
std::string ptxForCuda(const std::string& ptx, const std::string& kernel, const Extent& gridOffset,
                       std::uint64_t constantBytes);

/// Replaces the path in each of the PTX's .file directives.
std::string withFilesRenamed(const std::string& ptx,
                             const std::function<std::string(const std::string&)>& rename);

} // namespace kernelscope
