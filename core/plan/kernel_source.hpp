#pragma once

#include "model/job.hpp"
#include "plan/variant.hpp"

#include <map>
#include <string>
#include <string_view>

namespace kernelscope {

/// Starts the marker line that editableSource() writes after each file that it inlines.
inline constexpr auto endOfSharedFile = "// ---- end of ";

/// The files in kernels/, keyed by their paths relative to it. They are embedded at build time.
const std::map<std::string_view, std::string_view>& embeddedKernels();

struct CompilerInput {
    std::string text; ///< With #line directives, which keep the files' own line numbers in build logs.
    IncludeFiles includes;
};

/// The includes of a user's file are left to the driver's preprocessor. A source that is not a file, such as
/// a built-in kernel, can include only the embedded files, and these are pasted into it.
CompilerInput compilerInputOf(const CustomSource& source);

/// One #define line for each parameter.
std::string definesOf(const Parameters& parameters);

/// Returns an editable copy of a variant's source. The first line names the variant. Included files are
/// inlined, except those in common/.
std::string editableSource(std::string_view caseName, const Variant& variant);
/// Returns "CASE:NAME" from the first line that editableSource() writes. Empty if the text lacks that line.
std::string variantNamedIn(std::string_view text);

} // namespace kernelscope
