#pragma once

#include "model/job.hpp"
#include "plan/variant.hpp"

#include <map>
#include <string>
#include <string_view>

namespace kernelscope {

/// In a copy, it begins the line after each shared file that was written into it.
inline constexpr auto endOfSharedFile = "// ---- end of ";

/// The files of kernels/, by their paths below it. They are embedded when the program is built.
const std::map<std::string_view, std::string_view>& embeddedKernels();

/// Replaces each #include of one of the user's files or of an embedded one by that file; an embedded one only
/// the first time. Build logs keep the line numbers of the single files. Throws InputError if it grows
/// absurd.
std::string expandIncludes(const CustomSource& source);

/// A variant's file to edit. Its first line names the variant, and its case's own files are written into it.
std::string editableSource(std::string_view caseName, const Variant& variant);
/// "CASE:NAME" if the text begins as editableSource() makes it begin, else empty.
std::string variantNamedIn(std::string_view text);

} // namespace kernelscope
