#pragma once

#include "commands.hpp"
#include "recording/control/recorded_run.hpp"
#include "text_table.hpp"

namespace kernelscope {

/// Makes `command` take a program after "--", and explain itself if the dashes are left out.
void addApplicationArgument(CLI::App& command);

/// Throws InputError if there is no program.
ProgramStart startOf(const Application& application);

/// Prints a line of KernelScope's own between those of the program.
template <typename... Args>
void say(fmt::format_string<Args...> format, Args&&... args) {
    fmt::print(stderr, "kernelscope: {}\n", printable(fmt::format(format, std::forward<Args>(args)...)));
}

} // namespace kernelscope
