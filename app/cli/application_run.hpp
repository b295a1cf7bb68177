#pragma once

#include "commands.hpp"
#include "report/text_table.hpp"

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

/// Writes the error as the ChildOutcome, if the window has asked for one.
void passErrorToWindow(const std::string& outcomePath, const std::exception& error);

/// Prints a line to standard error, with a prefix that tells it from the output of the user's program.
template <typename... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
    fmt::print(stderr, "kernelscope: {}\n", printable(fmt::format(format, std::forward<Args>(args)...)));
}

} // namespace kernelscope
