#pragma once

#include "base/diagnostic.hpp"

#include <cstdint>
#include <string>
#include <string_view>

namespace kernelscope {

/// The file that a line such as `#include "FILE"` or `#include <FILE>` names. Empty for any other line.
std::string_view includedFile(std::string_view line);

/// Resolves `name` against the folder that contains the file `includer`.
std::string pathBeside(std::string_view includer, std::string_view name);

/// A #line directive, with its line end, that makes the compiler report the next line as `place`.
std::string lineMark(const SourceLine& place);

/// Maps each line of a source to the file and line that its #line directives give it. Entry 0 is unused.
std::vector<SourceLine> originsOfLines(std::string_view source);

/// Rewrites each "name:LINE" in a build log to the original file and line. This is for compilers that ignore
/// #line and call the whole source `name`.
std::string withOwnLines(std::string_view buildLog, std::string_view name, std::string_view source);

} // namespace kernelscope
