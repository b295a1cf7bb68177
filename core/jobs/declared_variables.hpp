#pragma once

#include <string_view>

namespace kernelscope {

/// Whether the source declares a variable in global memory, outside all functions or as a static one inside.
/// From OpenCL C 2.0 on, such a variable need not say `global`, which is what `isGlobalByDefault` stands for.
/// Macros are not expanded.
bool declaresGlobalVariable(std::string_view source, bool isGlobalByDefault);

} // namespace kernelscope
