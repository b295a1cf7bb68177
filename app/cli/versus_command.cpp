#include "change_report.hpp"
#include "device_choice.hpp"
#include "formats/job_names.hpp"
#include "jobs/file/budget.hpp"
#include "paired/job_pairs.hpp"
#include "runs/expansion.hpp"
#include "runs/sweep_builder.hpp"
#include "terminal_run.hpp"
#include "text_table.hpp"

namespace kernelscope {
namespace {

constexpr auto versusExamples = R"(old.toml new.toml --threshold 1
old.cl new.cl --job matmul.toml --size 2048
scan:single-pass my-scan.cl --size 2^26)";

struct VersusArguments {
    std::string before;
    std::string after;
    RunOptions options;
    GateOptions gate;
    std::string budget;
};

VersusRules rulesOf(const VersusArguments& arguments) {
    VersusRules rules{.thresholdPercent = arguments.gate.thresholdPercent()};
    if (!arguments.budget.empty()) {
        rules.seconds =
            inContext(Option{"--budget"}, [&] { return Budget::parseTime(arguments.budget); }).count();
    }
    return rules;
}

std::vector<Job> jobsOfSide(Sweep sweep, const DeviceInfo& device) {
    std::vector<Job> jobs = jobsAtUsualSize(std::move(sweep), device);
    for (Job& job : jobs) {
        job.method.readsGpuState = true;
    }
    return jobs;
}

std::string sentenceOn(const Change& change, const VersusArguments& arguments, bool namesJob) {
    return fmt::format(
        "{}{} is {} than {}{}{}.", namesJob ? change.cells().at(1) + ": " : "", arguments.after,
        change.phrase(), arguments.before,
        change.isLarge()
            ? fmt::format(", or {:.2f} times as {}", change.factor(), change.speedUp() > 1 ? "fast" : "slow")
            : "",
        change.kind == ChangeKind::Same       ? ", which is within the threshold"
        : change.kind == ChangeKind::TooNoisy ? ", which is too noisy to judge against the threshold"
                                              : "");
}

ExitStatus versus(const VersusArguments& arguments) {
    const VersusRules rules = rulesOf(arguments);
    if (hasJobEnding(arguments.before) != hasJobEnding(arguments.after)) {
        throw InputError("give two job files, or two sources and their job file as {}", Option{"--job"});
    }
    const Sweep before = buildSweep(optionsOfSide(arguments.options, arguments.before));
    const Sweep after = buildSweep(optionsOfSide(arguments.options, arguments.after));
    std::vector<JobPairsOnDevice> batches;
    for (const DeviceInfo& device : chooseDevices(arguments.options)) {
        if (device.isHost) {
            throw InputError("the host baseline runs no kernels; `run --device host` with another device "
                             "times the two in turns");
        }
        batches.push_back({device, pairJobs(jobsOfSide(before, device), jobsOfSide(after, device))});
    }

    const auto campaign = std::make_shared<VersusCampaign>(std::move(batches), rules);
    JobQueue queue;
    std::vector<Batch> none;
    RunOutputs files({}, none, queue);
    runInTerminal(queue, files, campaign, {}, printMessageOf);

    ChangeTable table = ChangeTable::of(campaign->changes());
    table.isCutShort = !campaign->isComplete();
    printChanges(table, arguments.gate);
    for (const Change& change : table.changes) {
        if (change.percent && !arguments.gate.printsJson && !arguments.gate.printsMarkdown) {
            fmt::print("{}\n", printable(sentenceOn(change, arguments, table.changes.size() > 1)));
        }
    }
    std::fflush(stdout);
    const ExitStatus verdict =
        table.changes.empty() ? JobFailed : judgeChanges(table.changes, arguments.gate);
    if (table.isCutShort) {
        throw Error("the comparison was cut short");
    }
    if (verdict == Success && std::ranges::none_of(table.changes, [](const Change& change) {
            return change.after != nullptr && isMeasured(change.after->status);
        })) {
        throw Error("no job of {} could run", arguments.after);
    }
    return verdict;
}

} // namespace

Command addVersusCommand(CLI::App& program) {
    CLI::App& command = addSubcommand(
        program, "versus", "Time two kernels in turns; exit 1 if the second is slower", versusExamples);
    const auto arguments = std::make_shared<VersusArguments>();
    command.add_option("OLD", arguments->before, "a job file, a source, or a built-in CASE:VARIANT")
        ->required();
    command.add_option("NEW", arguments->after, "the one to judge")->required();
    command.add_option("--job", arguments->options.jobFile, "the job file that runs both sources")
        ->option_text("FILE");
    arguments->gate.addTo(command);
    command
        .add_option("--budget", arguments->budget,
                    "the time for each pair, such as 30s (default: 10s); each gets three rounds anyway")
        ->option_text("TIME");
    addWorkloadFlags(command, arguments->options);
    command.remove_option(command.get_option("--source"));
    return {&command, [arguments] { return versus(*arguments); }};
}

} // namespace kernelscope
