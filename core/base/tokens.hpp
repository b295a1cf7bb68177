#pragma once

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

namespace kernelscope {

/// Splits C-like source into words, numbers and operators, and leaves out comments and strings. The tokens
/// point into `source`. No macro is expanded.
std::vector<std::string_view> tokensOf(std::string_view source);

/// Whether the text is a name in C, in Python and in a job file.
bool isIdentifier(std::string_view text);

bool isAmong(std::string_view token, std::initializer_list<std::string_view> choices);

/// The blanks, comments and strings between two neighbouring tokens of one source.
std::string_view gapBetween(std::string_view token, std::string_view next);
/// Whether a line ends in that gap, and with it a directive.
bool endsLine(std::string_view token, std::string_view next);
/// The tokens up to the end of the first one's line. They must come from tokensOf(), and not be empty.
std::span<const std::string_view> directiveAtStartOf(std::span<const std::string_view> tokens);

} // namespace kernelscope
