#include "application_run.hpp"

namespace kernelscope {

void addApplicationArgument(CLI::App& command) {
    command.add_option_function<std::vector<std::string>>(
        "PROGRAM",
        [](const std::vector<std::string>& words) {
            throw InputError("put -- before the program and its arguments, as in: -- {}",
                             shellWord(words.front()));
        },
        "after --, the program and its arguments");
}

ProgramStart startOf(const Application& application) {
    if (application.empty()) {
        throw InputError("give a program after --, as in: -- ./my-program");
    }
    return {application};
}

} // namespace kernelscope
