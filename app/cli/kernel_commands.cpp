// Three commands that help with writing a kernel: `check` looks for faults in it, `source` prints a built-in
// kernel to start from, and `job` drafts a job file for it.

#include "answers/check_report.hpp"
#include "cases/catalogue.hpp"
#include "commands.hpp"
#include "device_choice.hpp"
#include "inspect/check_jobs.hpp"
#include "inspect/checker.hpp"
#include "jobs/file/job_toml.hpp"
#include "plan/kernel_source.hpp"
#include "report/formats.hpp"
#include "report/text_table.hpp"
#include "runs/sweep_builder.hpp"
#include "terminal.hpp"
#include "workflows/draft_workflow.hpp"

#include <QEventLoop>

namespace kernelscope {
namespace {

ExitStatus check(const RunOptions& options) {
    // Oclgrind is a slow simulator, so the jobs are shrunk unless the user gave a size.
    const std::vector<Job> jobs = checkJobsOf(buildSweep(options), /*sizeIsGiven=*/!options.sizes.empty());
    if (!options.launchers.empty() || !options.devices.empty()) {
        fmt::print(
            stderr,
            "warning: check ignores --device and --launcher, and runs under this machine's Oclgrind\n");
    }
    QEventLoop loop;
    Checker checker;
    const ProgressBar progress;
    QObject::connect(&checker, &Checker::progressed,
                     [&](std::size_t done, std::size_t total, const std::string& label) {
                         progress.show(done, total, printable(label));
                     });
    QObject::connect(&checker, &Checker::finished, &loop, &QEventLoop::quit, Qt::QueuedConnection);
    const InterruptWatch interrupts([&] { checker.cancel(); });
    checker.start(jobs);
    loop.exec();
    progress.clear();
    // A rejection is a mistake in the job file, which has ended the check.
    if (const auto& mistake = checker.rejection()) {
        throw InputError(*mistake);
    }
    fmt::print("{}", formatText(reportOf(checker.report())));
    return exitStatusOf(checker.report().isClean());
}

ExitStatus printSource(const std::string& caseName, const std::string& variantName) {
    const BuiltInCase& builtInCase = findCase(caseName);
    const Variant* variant = builtInCase.findVariant(lowerCase(variantName));
    if (variant == nullptr) {
        std::vector<std::string> names;
        for (const Variant& each : builtInCase.facts().variants) {
            names.emplace_back(each.name);
        }
        throw InputError("{} is not a variant of {}; choose from {}", excerpt(variantName),
                         builtInCase.name(), fmt::join(names, ", "));
    }
    fmt::print("{}", editableSource(builtInCase.name(), *variant));
    return Success;
}

/// The arguments of the command `job`, which drafts a job file for a kernel.
struct DraftArguments {
    DraftRequest request;
    RunOptions options; ///< Only its choice of devices is used.
};

ExitStatus printDraft(const DraftArguments& arguments) {
    const JobFile job = draftJobFile(arguments.request, [&] { return chooseDevices(arguments.options); });
    fmt::print("{}", formatJobFile(job));
    return Success;
}

} // namespace

Command addCheckCommand(CLI::App& program) {
    CLI::App& command = addSubcommand(
        program, "check", "Look for races, stray accesses and uninitialised values, under Oclgrind",
        "saxpy.toml\n--case reduce --variant sequential --source my.cl");
    const auto options = std::make_shared<RunOptions>();
    addJobFileArgument(command, *options);
    addWorkloadFlags(command, *options);
    return {&command, [options] { return check(*options); }};
}

Command addSourceCommand(CLI::App& program) {
    CLI::App& command =
        addSubcommand(program, "source", "Print a variant's source, to edit and run with --source",
                      "reduce sequential > my.cl");
    const CLI::Option* caseName = command.add_option("CASE", "see `cases`")->required();
    const CLI::Option* variant = command.add_option("VARIANT", "one of its variants")->required();
    return {&command, [=] { return printSource(caseName->as<std::string>(), variant->as<std::string>()); }};
}

Command addJobCommand(CLI::App& program) {
    CLI::App& command =
        addSubcommand(program, "job", "Print a first job file for a kernel, from its arguments",
                      "blur.cl blur --set RADIUS=1,2 > blur.toml");
    const auto arguments = std::make_shared<DraftArguments>();
    command.add_option("FILE", arguments->request.path, "OpenCL C")->required();
    command.add_option("KERNEL", arguments->request.kernel, "needed if the file has several");
    command.add_option("--set", arguments->request.assignments, "a define that the source needs; repeatable")
        ->option_text("NAME=A,B")
        ->allow_extra_args(false);
    command
        .add_option("--before", arguments->request.before, "a source to compile ahead of FILE; repeatable")
        ->option_text("FILE.cl")
        ->allow_extra_args(false);
    command
        .add_option("--options", arguments->request.buildOptions,
                    "build options, as in --options=\"-I include\"")
        ->option_text("TEXT");
    addDeviceFlags(command, arguments->options);
    return {&command, [arguments] { return printDraft(*arguments); }};
}

} // namespace kernelscope
