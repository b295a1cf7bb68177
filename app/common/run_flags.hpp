#pragma once

#include "runs/run_options.hpp"
#include "runs/run_outputs.hpp"

#include <CLI/CLI.hpp>

namespace kernelscope {

enum ExitStatus : std::uint8_t { Success = 0, JobFailed = 1, BadUsage = 2, NoDevice = 3 };

inline ExitStatus exitStatusOf(bool isSuccess) {
    return isSuccess ? Success : JobFailed;
}

void addMachineFlags(CLI::App& command, RunOptions& options);
void addDeviceFlags(CLI::App& command, RunOptions& options);
void addOutputFile(CLI::App& command, const char* flag, std::string& path, const char* help);
void addJobFileArgument(CLI::App& command, RunOptions& options);
/// The options that say what to run and how, without the output options.
void addWorkloadFlags(CLI::App& command, RunOptions& options);
/// The options that `run` and `tune` share.
void addJobFlags(CLI::App& command, RunOptions& options, OutputOptions& outputs);
/// The options that `kernelscope-cli run` and the window share.
void addRunFlags(CLI::App& command, RunOptions& options, OutputOptions& outputs);

/// Runs `program`, and turns an exception into a message and an exit status.
int guardedMain(const char* name, const std::function<int()>& program) noexcept;

/// Returns the status to exit with if the arguments ask for help or are wrong, after printing why.
std::optional<int> parseArguments(CLI::App& program, int argc, char** argv);

} // namespace kernelscope
