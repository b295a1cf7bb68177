// Declares to the parser CLI11 the options that several commands and the window share. It also holds what
// both programs do around their work: parsing the arguments, and turning errors into exit statuses.

#include "common/run_flags.hpp"

#include "cases/catalogue.hpp"
#include "workers/worker_log.hpp"

namespace kernelscope {
namespace {

/// Each use of the flag takes one value. By default, CLI11 would let it swallow the arguments that follow
/// too.
void addRepeatableDeviceFlag(CLI::App& command, const char* flag, const char* valueName,
                             std::vector<std::string>& values, const char* help) {
    command.add_option(flag, values, help)->option_text(valueName)->allow_extra_args(false)->group("Devices");
}

/// Adds options from the table textOptions(), in which each entry names the member of RunOptions that takes
/// its text. It adds either those that only `run` takes, or all the others.
void addTextOptions(CLI::App& command, RunOptions& options, bool areOnlyForRun) {
    for (const OptionSpec& spec : textOptions()) {
        if (spec.isOnlyForRun != areOnlyForRun) {
            continue;
        }
        CLI::Option* option = command.add_option(spec.flag, options.*spec.member, spec.help);
        option->option_text(spec.valueName)->group(spec.group);
        if (spec.isList) {
            // A repeated option adds to the list: `--size 1M --size 2M` gives "1M,2M".
            option->join(',');
        }
    }
}

/// Adds the flag to a program and to each of its commands, so that it may stand before or after a command's
/// name.
void addVerboseFlag(CLI::App& command) {
    command.add_flag_callback("--verbose", enableLog,
                              "log what is built, launched and sent to which worker, on standard error");
    for (CLI::App* subcommand : command.get_subcommands({})) { // An empty filter selects them all.
        addVerboseFlag(*subcommand);
    }
}

} // namespace

void addMachineFlags(CLI::App& command, RunOptions& options) {
    addRepeatableDeviceFlag(
        command, "--launcher", "COMMAND", options.launchers,
        "start the worker behind this, such as \"ssh gpu1\" or \"srun --gpus=1\"; local is this "
        "machine; repeatable");
    addRepeatableDeviceFlag(
        command, "--worker", "PATH", options.workerPaths,
        "where the worker is over there (default: as here, or on the PATH); once, or for each launcher");
}

void addDeviceFlags(CLI::App& command, RunOptions& options) {
    addRepeatableDeviceFlag(
        command, "--device", "SELECTOR", options.devices,
        "a number, part of a name, BESTGPU, BESTCPU, SYSTEM:DEFAULT, all or host; add @HOST for "
        "one machine; repeatable");
    addMachineFlags(command, options);
}

void addOutputFile(CLI::App& command, const char* flag, std::string& path, const char* help) {
    command.add_option(flag, path, help)->option_text("FILE")->group("Output");
}

void addJobFileArgument(CLI::App& command, RunOptions& options) {
    command.add_option("JOB", options.jobFile, "a job file (.toml) or a T1 file (.json), to run any kernel");
}

void addWorkloadFlags(CLI::App& command, RunOptions& options) {
    addDeviceFlags(command, options);
    addTextOptions(command, options, /*areOnlyForRun=*/false);
    // Each parameter of a built-in case, such as a histogram's bins, becomes an option of that name.
    for (const ParameterSpec& spec : allParameters()) {
        command
            .add_option_function<std::string>(
                "--" + spec.name,
                [&options, name = spec.name](const std::string& value) { options.parameters[name] = value; },
                fmt::format("{} (default: {})", spec.help, spec.automatic))
            ->option_text(spec.valueName)
            ->group("Case parameters");
    }
    command
        .add_option("--set", options.assignments,
                    "values for a job file's parameter or size, such as TILE=16,32; repeatable")
        ->option_text("NAME=A,B")
        ->allow_extra_args(false)
        ->group("Workload");
    command.add_flag("--copy-back", options.copyBack, "count reading the result back in each sample")
        ->group("Timing");
}

void addJobFlags(CLI::App& command, RunOptions& options, OutputOptions& outputs) {
    addWorkloadFlags(command, options);
    addOutputFile(command, "--csv", outputs.csv, "write rows as they finish; - is standard output");
    addOutputFile(command, "--json", outputs.json,
                  "write the results with raw samples, launch times and sources");
}

void addRunFlags(CLI::App& command, RunOptions& options, OutputOptions& outputs) {
    addJobFlags(command, options, outputs);
    addTextOptions(command, options, /*areOnlyForRun=*/true);
    command.add_flag("--no-tunings", options.ignoresTunings, "let auto ignore the tunings that were kept")
        ->group("Dispatch");
    command.add_flag("--resume", outputs.resumes, "skip the jobs that the --csv file already holds")
        ->group("Output");
    addOutputFile(command, "--trace", outputs.trace, "write the timelines as a Chrome trace, for Perfetto");
    addOutputFile(command, "--dump", outputs.dump, "save the device's output as .npy (one job only)");
}

int guardedMain(const char* name, const std::function<int()>& program) noexcept {
    const auto report = [name](const std::exception& error, ExitStatus status) {
        std::cerr << name << ": " << error.what() << '\n';
        return status;
    };
    try {
        const int status = program();
        if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
            throw InputError("cannot write to standard output");
        }
        return status;
    } catch (const InputError& error) {
        return report(error, BadUsage);
    } catch (const NoDeviceError& error) {
        return report(error, NoDevice);
    } catch (const std::bad_alloc&) {
        return report(Error("this machine is out of memory"), JobFailed);
    } catch (const std::exception& error) {
        return report(error, JobFailed);
    }
}

std::optional<int> parseArguments(CLI::App& program, int argc, char** argv) {
    program.set_version_flag("--version", "KernelScope " KERNELSCOPE_VERSION);
    addVerboseFlag(program);
    program.get_formatter()->column_width(24);
    try {
        program.parse(argc, argv);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() == 0) { // --help and --version also arrive as errors.
            return program.exit(error);
        }
        fmt::print(stderr, "{}: {} (see --help)\n", program.get_name(), error.what());
        return BadUsage;
    }
}

} // namespace kernelscope
