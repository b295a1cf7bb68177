#pragma once

#include <map>
#include <string>
#include <string_view>

namespace kernelscope {

/// The files of kernels/, by their paths below it. They are embedded when the program is built.
const std::map<std::string_view, std::string_view>& embeddedKernels();

/// Replaces each `#include "FILE"` of an embedded file by that file, once. Build logs keep the line numbers
/// of the single files.
std::string expandIncludes(std::string_view fileName, std::string_view text);

} // namespace kernelscope
