// kernelscope-cli: KernelScope for terminals and scripts.

#include "listings.hpp"
#include "run_command.hpp"

#include <QCoreApplication>

namespace kernelscope {
namespace {

constexpr auto programName = "kernelscope-cli";

constexpr auto examples = R"(Examples:
  kernelscope-cli run
  kernelscope-cli run --device BESTGPU --case scan --size 2^20..2^28 --csv scan.csv
  kernelscope-cli run --case reduce --size 16M --group 64..1024 --items 4,16
  kernelscope-cli run --case histogram --variant all --input prices.csv --column price --bins 100
  kernelscope-cli run --case halve --size 1e6 --duration 5 --copy-back

Exit status: 0 passed; 1 a job failed or none could run; 2 bad usage or file; 3 no device matches.)";

int runProgram(int argc, char** argv) {
    CLI::App program("Times OpenCL kernels, and validates them against the CPU.", programName);
    program.footer(examples);
    program.require_subcommand(0, 1);

    bool asJson = false;
    const auto addListing = [&](const char* name, const char* description, const char* example) {
        CLI::App* command = program.add_subcommand(name, description);
        command->add_flag("--json", asJson, "print JSON");
        return command->footer(fmt::format("Example:\n  {} {} {}", programName, name, example));
    };
    const CLI::App* devices = addListing("devices", "List the OpenCL devices and their limits", "--json");
    const CLI::App* cases = addListing("cases", "List the test cases and their variants", "--json");
    CLI::App* dispatch =
        addListing("dispatch", "Check a dispatch file, and show its groups", "launch.dispatch");
    std::string dispatchPath;
    dispatch->add_option("FILE", dispatchPath, "a dispatch file")->required();

    RunOptions options;
    OutputOptions outputs;
    CLI::App* run = program.add_subcommand("run", "Time and validate kernels");
    addRunFlags(*run, options, outputs);

    if (const auto status = parseArguments(program, argc, argv)) {
        return *status;
    }
    if (run->parsed()) {
        return runCommand(options, outputs);
    }
    if (devices->parsed()) {
        printDevices(asJson);
    } else if (cases->parsed()) {
        printCases(asJson);
    } else if (dispatch->parsed()) {
        printDispatch(dispatchPath, asJson);
    } else {
        throw InputError("give a command: devices, cases, dispatch or run (see --help)");
    }
    return Success;
}

} // namespace
} // namespace kernelscope

int main(int argc, char** argv) {
    using namespace kernelscope;
    int qtArgc = 1; // The arguments are not Qt's to read.
    const QCoreApplication application(qtArgc, argv);
    return guardedMain(programName, [&] { return runProgram(argc, argv); });
}
