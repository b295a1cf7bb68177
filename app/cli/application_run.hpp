#pragma once

#include "commands.hpp"
#include "report/text_table.hpp"

namespace kernelscope {

/// Makes `command` take a program after "--", and explain itself if the dashes are left out.
void addApplicationArgument(CLI::App& command);

/// Throws InputError if there is no program.
void requireProgram(const Application& application);

/// Adds the option by which the window asks for a ChildOutcome.
void addOutcomeOption(CLI::App& command, std::string& path);

/// Writes the error as the ChildOutcome, if the window has asked for one.
void passErrorToWindow(const std::string& outcomePath, const std::exception& error);

/// Prints a line of KernelScope's own between those of the program.
template <typename... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
    fmt::print(stderr, "kernelscope: {}\n", printable(fmt::format(format, std::forward<Args>(args)...)));
}

} // namespace kernelscope
