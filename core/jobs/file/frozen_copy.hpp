#pragma once

#include <string>

namespace kernelscope {

/// Returns a copy of a kernel that can be appended to `source`, and that later edits of `source` do not
/// affect. The copy includes the functions, macros, types and constants that the kernel reaches, with
/// `suffix` added to each name. A macro that gets its default under #ifndef is not copied, since a job may
/// define it. Empty if a macro hides the kernel's definition.
std::string frozenCopy(std::string_view source, const std::string& kernel, const std::string& suffix);

} // namespace kernelscope
