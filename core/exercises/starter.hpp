#pragma once

#include <span>
#include <string>

namespace kernelscope {

/// Makes a starter from a working source. The `kernels` stay, with empty bodies, and so do directives and
/// declarations. All other functions and all comments go, since they may give the answer away.
std::string starterOf(std::string_view source, std::span<const std::string> kernels);

} // namespace kernelscope
