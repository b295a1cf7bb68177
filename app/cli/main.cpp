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
    "2 bad usage or file; 3 no device matches. record and apply exit as their program did.";

/// Returns the words after "--", and lowers `argc` to hide them from the parser, which would split and
/// unquote some of them. Returns nothing for a command that takes no program.
Application takeApplication(int& argc, char** argv) {
    const std::vector<std::string> words(argv, argv + argc);
    const auto dashes = std::ranges::find(words, "--");
    // Only --verbose may stand before the command's name.
    const auto command = std::find_if(std::next(words.begin()), words.end(),
                                      [](const std::string& word) { return word != "--verbose"; });
    constexpr std::array commandsWithProgram{"record", "capture", "apply", "tune"};
    const bool takesProgram = command != words.end() && std::ranges::count(commandsWithProgram, *command) > 0;
    if (!takesProgram || dashes == words.end()) {
        return {};
    }
    // `tune -- FILE` may also give a job file, as is needed for a name that starts with a dash.
    const QFileInfo last(QString::fromStdString(words.back()));
    const bool isJob = last.suffix().toLower() == "toml" || (last.isFile() && !last.isExecutable());
    const bool hasOneWordAfterDashes = words.end() - dashes == 2;
    if (*command == "tune" && hasOneWordAfterDashes && isJob) {
        return {};
    }
    argc = static_cast<int>(dashes - words.begin());
    return {std::next(dashes), words.end()};
}

int runProgram(int argc, char** argv) {
    CLI::App program("Times OpenCL kernels, and validates them against the CPU.", programName);
    program.footer(exitStatuses);
    program.require_subcommand(0, 1); // A missing command gets its own message below.
    const Application application = takeApplication(argc, argv);
    const std::vector<Command> commands{addDevicesCommand(program),
                                        addCasesCommand(program),
                                        addDispatchCommand(program),
                                        addRunCommand(program),
                                        addTuneCommand(program, application),
                                        addTuningsCommand(program),
                                        addCheckCommand(program),
                                        addLinesCommand(program),
                                        addSourceCommand(program),
                                        addJobCommand(program),
                                        addExplainCommand(program),
                                        addSummaryCommand(program),
                                        addCompareCommand(program),
                                        addVersusCommand(program),
                                        addRecordCommand(program, application),
                                        addReportCommand(program),
                                        addCaptureCommand(program, application),
                                        addApplyCommand(program, application),
                                        addLessonsCommand(program),
                                        addLessonCommand(program),
                                        addExerciseCommand(program),
                                        addGradeCommand(program)};
    // A status means that help, the version or a usage error has been printed, and no command is to run.
    if (const auto status = parseArguments(program, argc, argv)) {
        return *status;
    }
    std::vector<std::string> names;
    for (const Command& command : commands) {
        if (command.flags->parsed()) {
            return command.run();
        }
        names.push_back(command.flags->get_name());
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
