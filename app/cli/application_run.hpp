#pragma once

#include "commands.hpp"
#include "report/text_table.hpp"
#include "workflows/child_outcome.hpp"
#include "workflows/override_workflow.hpp"

namespace kernelscope {

// What the commands share that run the user's own program: record, capture, apply and tune. An Application is
// that program's name, followed by its arguments.

/// Shows the argument PROGRAM in the help of `command`. main.cpp removes the words after "--" before parsing,
/// so the argument gets a value only if the user left out the dashes, and then throws an InputError that says
/// so.
void addApplicationArgument(CLI::App& command);

/// Throws InputError if there is no program.
void requireProgram(const Application& application);

/// Adds the hidden option by which the window, when it starts this program, asks for a ChildOutcome: a file
/// at `path` with the command's messages and the path of any job that it wrote.
void addOutcomeOption(CLI::App& command, std::string& path);

/// Runs `work`, and returns its result. If it throws, the error also goes to the window, if that has asked
/// for a ChildOutcome.
template <typename Work>
auto passingErrorsToWindow(const std::string& outcomePath, const Work& work) {
    try {
        return work();
    } catch (const std::exception& error) {
        writeChildOutcome(outcomePath, ChildOutcome::ofFailure(error.what()));
        throw;
    }
}

/// Adds --timeout, which limits the builds and launches of a captured job.
void addTimeoutOption(CLI::App& command, std::string& timeout);

/// Prints what has become of each override. `recording` is from the run with them.
void sayWhatWasOverridden(const PreparedOverrides& overrides, const Recording& recording);

/// What a shell exits with if it cannot start a program.
inline constexpr int cannotStartStatus = 127;

/// Prints a line to standard error, with a prefix that tells it from the output of the user's program.
template <typename... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
    fmt::print(stderr, "kernelscope: {}\n", printable(fmt::format(format, std::forward<Args>(args)...)));
}

} // namespace kernelscope
