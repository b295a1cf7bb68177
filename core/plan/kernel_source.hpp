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

/// Inlines each #include of a user's file or an embedded file. An embedded file is inlined only once. #line
/// directives keep the original line numbers in build logs. Throws InputError if the result is too large.
std::string expandIncludes(const CustomSource& source);

/// Returns an editable copy of a variant's source. The first line names the variant. Included files are
/// inlined, except those in common/.
std::string editableSource(std::string_view caseName, const Variant& variant);
/// Returns "CASE:NAME" from the first line that editableSource() writes. Empty if the text lacks that line.
std::string variantNamedIn(std::string_view text);

} // namespace kernelscope
