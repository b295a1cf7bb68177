#include "application_run.hpp"

#include "answers/override_report.hpp"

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

void addTimeoutOption(CLI::App& command, std::string& timeout) {
    command
        .add_option("--timeout", timeout,
                    "longest that a build or one launch of the job may take (default: 30)")
        ->option_text("SECONDS");
}

void sayWhatWasOverridden(const PreparedOverrides& overrides, const Recording& recording) {
    for (const std::string& refusal : overrides.refusals) {
        say("{}", refusal);
    }
    for (std::size_t index = 0; index < overrides.orders.size(); ++index) {
        for (const std::string& line :
             linesOnOutcome(overrides.orders[index].launches, recording.orders[index])) {
            say("{}", line);
        }
    }
}

} // namespace kernelscope
