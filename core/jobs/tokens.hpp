#pragma once

#include <string_view>
#include <vector>

namespace kernelscope {

/// Splits C-like source into words, numbers and operators, and leaves out comments and strings. The tokens
/// point into `source`. No macro is expanded.
std::vector<std::string_view> tokensOf(std::string_view source);

/// Whether the text is a name in C, in Python and in a job file.
bool isIdentifier(std::string_view text);

} // namespace kernelscope
