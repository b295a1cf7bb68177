#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kernelscope {

/// Whether the path ends in .cu, in any letter case.
bool hasCudaEnding(std::string_view path);

/// Advice for a source that did not build. If the source is CUDA, the advice says so, and gives OpenCL's word
/// for each CUDA word in it. Otherwise it is empty.
std::optional<std::string> adviceOnCuda(std::string_view source);

} // namespace kernelscope
