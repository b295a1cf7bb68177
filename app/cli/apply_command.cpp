// The command `apply`, which runs the user's program with an edited kernel or another group in place of its
// own.

#include "answers/override_report.hpp"
#include "application_run.hpp"
#include "device_choice.hpp"
#include "report/formats.hpp"
#include "terminal_run.hpp"
#include "workflows/record_workflow.hpp"

#include <QFileInfo>

namespace kernelscope {
namespace {

constexpr auto applyExamples = R"(captured/blur.toml -- ./my-program
captured/blur.toml --set TILE=16 --compare -- ./my-program
overrides.toml -- ./my-program)";

struct ApplyArguments {
    OverrideSettings overrides;
    bool compares = false;
    std::string outcomePath; ///< Set only when the window starts this command.
};

/// Returns how the user's program ended.
ProgramEnd runWithOverrides(const PreparedOverrides& overrides, const Application& application) {
    const FinishedProgram finished = applyOverrides(application, overrides.orders);
    if (finished.recording) {
        sayWhatWasOverridden(overrides, *finished.recording);
    } else {
        say("{}", finished.readFailure);
    }
    return finished.end;
}

/// The file's name with the options that choose among its jobs, as in "blur.toml TILE=16".
std::string subjectOf(const RunOptions& options) {
    std::string subject = QFileInfo(QString::fromStdString(options.jobFile)).fileName().toStdString();
    for (const std::string& assignment : options.assignments) {
        subject += ' ' + assignment;
    }
    if (!options.groups.empty()) {
        subject += ", group " + options.groups;
    }
    return subject;
}

ExitStatus compareWithAndWithout(const PreparedOverrides& overrides, const ApplyArguments& arguments,
                                 const Application& application) {
    say("running {} several times, with its output hidden", application.front());
    Report report = reportOfGains(subjectOf(arguments.overrides.options), overrides.orders,
                                  measureOverrides(application, overrides.orders));
    for (const std::string& refusal : overrides.refusals) {
        report.notes.push_back({.text = refusal, .tone = Tone::Bad, .isVerbatim = true});
    }
    fmt::print("{}", formatText(report));
    writeChildOutcome(arguments.outcomePath, {report});
    return exitStatusOf(report.tone != Tone::Bad && overrides.refusals.empty());
}

ExitStatus applyToProgram(const ApplyArguments& arguments, const Application& application) {
    requireProgram(application);
    try {
        return passingErrorsToWindow(arguments.outcomePath, [&] {
            const PreparedOverrides overrides =
                prepareOverrides(arguments.overrides, findLocalDevices, runQuietly);
            if (!arguments.compares) {
                endAs(runWithOverrides(overrides, application));
            }
            return compareWithAndWithout(overrides, arguments, application);
        });
    } catch (const CannotStart& error) {
        say("{}", error.what());
        endAs({cannotStartStatus});
    }
}

} // namespace

Command addApplyCommand(CLI::App& program, const Application& application) {
    CLI::App& command =
        addSubcommand(program, "apply", "Run a program with an edited kernel or other groups", applyExamples);
    const auto arguments = std::make_shared<ApplyArguments>();
    RunOptions& options = arguments->overrides.options;
    command.add_option("FILE", options.jobFile, "a captured job, or an overrides file")->required();
    addApplicationArgument(command);
    command.add_option("--set", options.assignments, "a value for one of the job's parameters; repeatable")
        ->option_text("NAME=V")
        ->allow_extra_args(false);
    command.add_option("--group", options.groups, "a group in place of the job's")->option_text("X[xY[xZ]]");
    command.add_option("--tolerance", options.tolerance, "the relative error that the results may have")
        ->option_text("X");
    addTimeoutOption(command, options.timeout);
    command.add_flag("--unchecked", arguments->overrides.isUnchecked,
                     "allow it to change the program's results");
    command.add_flag("--compare", arguments->compares,
                     "run the program several times, and print its times before and after");
    addOutcomeOption(command, arguments->outcomePath);
    return {&command, [arguments, &application] { return applyToProgram(*arguments, application); }};
}

} // namespace kernelscope
