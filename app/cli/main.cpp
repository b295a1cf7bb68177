// kernelscope-cli: KernelScope for terminals and scripts.

#include "base/system.hpp"
#include "commands.hpp"

#include <QCoreApplication>

namespace kernelscope {
namespace {

constexpr auto programName = "kernelscope-cli";

constexpr auto exitStatuses =
    "Each command has its own --help.\n\n"
    "Exit status: 0 passed; 1 a job failed, none could run, check found a fault or compare a regression;\n"
    "2 bad usage or file; 3 no device matches.";

int runProgram(int argc, char** argv) {
    CLI::App program("Times OpenCL kernels, and validates them against the CPU.", programName);
    program.footer(exitStatuses);
    program.require_subcommand(0, 1);
    std::vector<Command> commands;
    std::vector<std::string> names;
    for (const auto add : {addDevicesCommand, addCasesCommand, addDispatchCommand, addRunCommand,
                           addTuneCommand, addTuningsCommand, addCheckCommand, addSourceCommand,
                           addJobCommand, addExplainCommand, addSummaryCommand, addCompareCommand,
                           addLessonsCommand, addLessonCommand, addExerciseCommand, addGradeCommand}) {
        names.push_back(commands.emplace_back(add(program)).flags->get_name());
    }
    if (const auto status = parseArguments(program, argc, argv)) {
        return *status;
    }
    for (const Command& command : commands) {
        if (command.flags->parsed()) {
            return command.run();
        }
    }
    throw InputError("give a command: {} (see --help)", fmt::join(names, ", "));
}

} // namespace

CLI::App& addSubcommand(CLI::App& program, const char* name, const char* description,
                        std::string_view examples) {
    std::string footer = "Examples:";
    for (const std::string& arguments : split(examples, '\n')) {
        footer += fmt::format("\n  {} {} {}", programName, name, arguments);
    }
    return *program.add_subcommand(name, description)->footer(footer);
}

} // namespace kernelscope

int main(int argc, char** argv) {
    using namespace kernelscope;
    occupyStandardStreams();
    int qtArgc = 1; // Hide the arguments from Qt.
    const QCoreApplication application(qtArgc, argv);
    return guardedMain(programName, [&] { return runProgram(argc, argv); });
}
