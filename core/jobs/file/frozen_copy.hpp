#pragma once

#include <string>

namespace kernelscope {

/// A copy of a kernel that can follow `source` in one file, and that later edits of `source` leave as it is.
/// It brings the functions, macros, types and constants that the kernel reaches, and adds `suffix` to each
/// name. A macro that #ifndef gives a default stays shared, since a job may define it. Empty if a macro hides
/// the kernel's definition.
std::string frozenCopy(std::string_view source, const std::string& kernel, const std::string& suffix);

} // namespace kernelscope
