#pragma once

#include "base/diagnostic.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kernelscope {

/// The file that a line such as `#include "FILE"` or `#include <FILE>` names. Empty for any other line.
std::string_view includedFile(std::string_view line);

/// Resolves `name` against the folder that contains the file `includer`.
std::string pathBeside(std::string_view includer, std::string_view name);

/// Replaces each #line directive with a blank line, for tools that report line numbers without file names.
std::string withoutLineMarks(std::string_view source);
/// Maps each line of an expanded source to its original file and line, using the #line directives. The result
/// is indexed by line number, so entry 0 is unused.
std::vector<SourceLine> originsOfLines(std::string_view source);

/// Rewrites each "name:LINE" in a build log to the original file and line. This is for compilers that ignore
/// #line and call the whole source `name`.
std::string withOwnLines(std::string_view buildLog, std::string_view name, std::string_view source);

} // namespace kernelscope
