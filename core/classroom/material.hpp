#pragma once

#include <map>
#include <string_view>

namespace kernelscope {

/// The files in resources/classroom, keyed by relative path. They are embedded at build time.
const std::map<std::string_view, std::string_view>& classroomFiles();

} // namespace kernelscope
