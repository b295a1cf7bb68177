#include "application_run.hpp"

#include "workflows/child_outcome.hpp"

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

void requireProgram(const Application& application) {
    if (application.empty()) {
        throw InputError("give a program after --, as in: -- ./my-program");
    }
}

void addOutcomeOption(CLI::App& command, std::string& path) {
    command.add_option(childOutcomeOption, path)->group(""); // --help omits an option with an empty group.
}

void passErrorToWindow(const std::string& outcomePath, const std::exception& error) {
    writeChildOutcome(outcomePath, {.messages = {QString::fromUtf8(error.what())}});
}

} // namespace kernelscope
