#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kernelscope {

/// Whether the path ends in .cu, in any letter case.
bool hasCudaEnding(std::string_view path);

/// For a source that did not build: if it is CUDA, says so, and gives OpenCL's words for those that it uses.
std::optional<std::string> adviceOnCuda(std::string_view source);

} // namespace kernelscope
