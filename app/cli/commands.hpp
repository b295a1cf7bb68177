#pragma once

#include "common/run_flags.hpp"

namespace kernelscope {

/// The words after "--": another program and its arguments.
using Application = std::vector<std::string>;

/// A subcommand's options, and the function that runs it. `run` may throw InputError or NoDeviceError.
struct Command {
    const CLI::App* flags; ///< The subcommand, which knows whether it was given.
    std::function<ExitStatus()> run;
};

/// Adds a subcommand whose help ends with `examples`, one for each line.
CLI::App& addSubcommand(CLI::App& program, const char* name, const char* description,
                        std::string_view examples);

/// Turns `command` into one that only prints, as text or, with --json, as JSON.
Command addListing(CLI::App& command, const std::function<void(bool asJson)>& list);

// Each adds its subcommand to `program`. Most are defined in the file of their name. The others: devices,
// cases and dispatch in listings.cpp; tunings in tune_command.cpp; check, source and job in
// kernel_commands.cpp; lessons in lesson_commands.cpp; exercise in grade_commands.cpp; report in
// record_commands.cpp.
Command addDevicesCommand(CLI::App& program);
Command addCasesCommand(CLI::App& program);
Command addDispatchCommand(CLI::App& program);
Command addRunCommand(CLI::App& program);
Command addTuneCommand(CLI::App& program, const Application& application);
Command addTuningsCommand(CLI::App& program);
Command addCheckCommand(CLI::App& program);
Command addLinesCommand(CLI::App& program);
Command addSourceCommand(CLI::App& program);
Command addJobCommand(CLI::App& program);
Command addLessonsCommand(CLI::App& program);
Command addLessonCommand(CLI::App& program);
Command addExerciseCommand(CLI::App& program);
Command addGradeCommand(CLI::App& program);
Command addExplainCommand(CLI::App& program);
Command addSummaryCommand(CLI::App& program);
Command addCompareCommand(CLI::App& program);
Command addVersusCommand(CLI::App& program);
Command addRecordCommand(CLI::App& program, const Application& application);
Command addReportCommand(CLI::App& program);
Command addCaptureCommand(CLI::App& program, const Application& application);
Command addApplyCommand(CLI::App& program, const Application& application);

} // namespace kernelscope
