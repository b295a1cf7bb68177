#pragma once

#include "base/diagnostic.hpp"

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// The #include and #line directives of C source.

namespace kernelscope {

/// The file that a line such as `#include "FILE"` or `#include <FILE>` names. Empty for any other line.
std::string_view includedFile(std::string_view line);

/// What a source may include.
struct PossibleIncludes {
    std::vector<std::string_view> names; ///< From #include and __has_include, in the order of the source.
    /// Whether the source has an `#include MACRO`, which may stand for any file.
    bool includesByMacro = false;
};

/// Finds the includes of a source. It may find too many, since it also takes the directives in comments and
/// in every branch of an #if. The named files are part of a source's hash in results files, so these rules
/// must stay as they are.
PossibleIncludes possibleIncludesOf(std::string_view source);

/// Resolves `name` against the folder that contains the file `includer`.
std::string pathBeside(std::string_view includer, std::string_view name);

/// A #line directive, with its line end, that makes the compiler report the next line as `place`.
std::string lineMark(const SourceLine& place);

/// Turns each #line directive into a comment, so that the compiler reports positions in `source` itself.
std::string withoutLineMarks(std::string_view source);

/// Maps each line of a source to the file and line that its #line directives give it. Entry 0 is unused.
std::vector<SourceLine> originsOfLines(std::string_view source);

/// Rewrites each "name:LINE" in a build log to the original file and line. This is for compilers that ignore
/// #line and call the whole source `name`.
std::string withOriginalLines(std::string_view buildLog, std::string_view name, std::string_view source);

} // namespace kernelscope
