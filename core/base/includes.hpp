#pragma once

#include "base/diagnostic.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

/// The file that a line such as `#include "FILE"` or `#include <FILE>` names. Empty for any other line.
std::string_view includedFile(std::string_view line);

/// The path of a file that `includer` names, from the same folder as `includer`'s own path is from.
std::string pathBeside(std::string_view includer, std::string_view name);

/// Empties the #line directives, for a tool that reports line numbers and no file names.
std::string withoutLineMarks(std::string_view source);
/// Where each line of an expanded source came from, by its #line directives. Position 0 is not used.
std::vector<SourceLine> originsOfLines(std::string_view source);

/// For a compiler that calls the whole source `name` and ignores #line: its log with the single files' lines.
std::string withOwnLines(std::string_view buildLog, std::string_view name, std::string_view source);

} // namespace kernelscope
