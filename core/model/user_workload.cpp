#include "model/user_workload.hpp"

namespace kernelscope {

std::string UserProgram::argumentName(std::size_t index) const {
    const std::string& given = arguments.at(index).name;
    return fmt::format("argument {}{}", index + 1, given.empty() ? "" : " (" + given + ")");
}

ElementType UserProgram::mainType() const {
    const auto buffer = std::ranges::find_if(arguments, &UserArgument::isBuffer);
    return buffer != arguments.end() ? buffer->type : ElementType::F32;
}

} // namespace kernelscope
