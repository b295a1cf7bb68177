#pragma once

#include "runs/run_options.hpp"
#include "runs/run_outputs.hpp"

#include <CLI/CLI.hpp>

namespace kernelscope {

enum ExitStatus : std::uint8_t { Success = 0, JobFailed = 1, BadUsage = 2, NoDevice = 3 };

inline ExitStatus exitStatusOf(bool isSuccess) {
    return isSuccess ? Success : JobFailed;
}

/// Adds --launcher and --worker.
void addMachineFlags(CLI::App& command, RunOptions& options);
/// Adds --device, --launcher and --worker.
void addDeviceFlags(CLI::App& command, RunOptions& options);
/// Adds an option that takes the name of a file to write.
void addOutputFile(CLI::App& command, const char* flag, std::string& path, const char* help);
/// Adds the optional positional argument JOB.
void addJobFileArgument(CLI::App& command, RunOptions& options);
/// The options that say what to run and how, without the output options.
void addWorkloadFlags(CLI::App& command, RunOptions& options);
/// The options that `run` and `tune` share.
void addJobFlags(CLI::App& command, RunOptions& options, OutputOptions& outputs);
/// The options that `kernelscope-cli run` and the window share.
void addRunFlags(CLI::App& command, RunOptions& options, OutputOptions& outputs);

/// Runs `program`, and turns an exception into a message and an exit status. A failed write to standard
/// output counts as an InputError. `name` starts the message.
int guardedMain(const char* name, const std::function<int()>& program) noexcept;

/// Adds --version and --verbose, and parses the arguments. Returns nothing if the program should go on. If
/// the arguments ask for help or the version, or are wrong, it prints the answer and returns the status to
/// exit with.
std::optional<int> parseArguments(CLI::App& program, int argc, char** argv);

} // namespace kernelscope
