#pragma once

#include <map>
#include <string_view>

namespace kernelscope {

/// The files of resources/classroom, by their paths below it. They are embedded when the program is built.
const std::map<std::string_view, std::string_view>& classroomFiles();

} // namespace kernelscope
