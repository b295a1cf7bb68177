#include "common/run_flags.hpp"

#include "cases/catalogue.hpp"

namespace kernelscope {

void addRunFlags(CLI::App& command, RunOptions& options, OutputOptions& outputs) {
    command
        .add_option("--device", options.devices,
                    "a number, part of a name, BESTGPU, BESTCPU, SYSTEM:DEFAULT, all or host; repeatable")
        ->option_text("SELECTOR")
        ->allow_extra_args(false)
        ->group("Workload");
    for (const OptionSpec& spec : textOptions()) {
        CLI::Option* option = command.add_option(spec.flag, options.*spec.member, spec.help);
        option->option_text(spec.valueName)->group(spec.group);
        if (spec.isList) {
            option->join(',');
        }
    }
    for (const ParameterSpec& spec : allParameters()) {
        command
            .add_option_function<std::string>(
                "--" + spec.name,
                [&options, name = spec.name](const std::string& value) { options.parameters[name] = value; },
                fmt::format("{} (default: {})", spec.help, spec.automatic))
            ->option_text(spec.valueName)
            ->group("Case parameters");
    }
    command.add_flag("--copy-back", options.copyBack, "count reading the result back in each sample")
        ->group("Timing");
    command.add_option("--csv", outputs.csv, "write rows as they finish; - is standard output")
        ->option_text("FILE")
        ->group("Output");
    command.add_option("--dump", outputs.dump, "save the device's output (one job only)")
        ->option_text("FILE.npy")
        ->group("Output");
}

int guardedMain(const char* name, const std::function<int()>& program) noexcept {
    const auto report = [name](const std::exception& error, ExitStatus status) {
        std::cerr << name << ": " << error.what() << '\n';
        return status;
    };
    try {
        return program();
    } catch (const InputError& error) {
        return report(error, BadUsage);
    } catch (const NoDeviceError& error) {
        return report(error, NoDevice);
    } catch (const std::exception& error) {
        return report(error, JobFailed);
    }
}

std::optional<int> parseArguments(CLI::App& program, int argc, char** argv) {
    program.set_version_flag("--version", "KernelScope " KERNELSCOPE_VERSION);
    program.get_formatter()->column_width(24);
    try {
        program.parse(argc, argv);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() == 0) {
            return program.exit(error);
        }
        fmt::print(stderr, "{}: {} (see --help)\n", program.get_name(), error.what());
        return BadUsage;
    }
}

} // namespace kernelscope
