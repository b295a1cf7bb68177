// The command `versus`. It times an old kernel, the baseline, and a new one, the candidate, in turns until it
// is clear whether they differ.

#include "change_report.hpp"
#include "device_choice.hpp"
#include "report/text_table.hpp"
#include "terminal_run.hpp"
#include "workflows/versus_workflow.hpp"

namespace kernelscope {
namespace {

constexpr auto versusExamples = R"(old.toml new.toml --threshold 1
old.cl new.cl --job matmul.toml --size 2048
scan:single-pass my-scan.cl --size 2^26)";

struct VersusArguments {
    VersusSettings settings;
    GateOptions gate;
};

/// Prints a table of the changes in time, one for each pair of jobs, with a sentence on each and a summary.
/// Returns whether they pass the gate: the pass or fail for CI. A job that is slower or now fails does not
/// pass, and --strict adds further objections.
bool printVerdict(const VersusCampaign& campaign, const VersusSettings& settings, const GateOptions& gate) {
    const std::vector<Change> changes = campaign.changes();
    const JudgedChanges judged{.changes = changes,
                               .thresholdPercent = settings.thresholdPercent,
                               .isStrict = gate.isStrict,
                               .isCutShort = !campaign.isComplete()};
    Report report = reportOf(judged);
    report.tables.push_back(tableOf(changes));
    printChanges(report, changes, gate);
    if (changes.empty()) {
        return false; // A gate that compared nothing must not pass.
    }
    for (const Change& change : changes) {
        if (change.percent && !gate.printsJson && !gate.printsMarkdown) {
            std::string sentence = sentenceOnVersus(change, settings.candidate, settings.baseline);
            if (changes.size() > 1) {
                sentence = fmt::format("{}: {}", change.jobName(), sentence);
            }
            fmt::print("{}\n", printable(sentence));
        }
    }
    std::fflush(stdout);
    printSummary(report);
    return judged.passesGate();
}

ExitStatus versus(const VersusArguments& arguments) {
    VersusSettings settings = arguments.settings;
    settings.thresholdPercent = arguments.gate.thresholdPercent();
    const std::shared_ptr<VersusCampaign> campaign =
        prepareVersus(settings, [&] { return chooseDevices(settings.options); });

    TerminalQueue queue;
    ActiveRun active(queue, campaign);
    runInTerminal(active, printMessageOf);

    const bool passesGate = printVerdict(*campaign, settings, arguments.gate);
    // Throws if the comparison was cut short, or has passed only because no job of NEW could run.
    requireReliableVerdict(settings, *campaign, passesGate);
    return exitStatusOf(passesGate);
}

} // namespace

Command addVersusCommand(CLI::App& program) {
    CLI::App& command = addSubcommand(
        program, "versus", "Time two kernels in turns; exit 1 if the second is slower", versusExamples);
    const auto arguments = std::make_shared<VersusArguments>();
    VersusSettings& settings = arguments->settings;
    command.add_option("OLD", settings.baseline, "a job file, a source, or a built-in CASE:VARIANT")
        ->required();
    command.add_option("NEW", settings.candidate, "the one to judge")->required();
    command.add_option("--job", settings.options.jobFile, "the job file that runs both sources")
        ->option_text("FILE");
    arguments->gate.addTo(command);
    command
        .add_option("--budget", settings.budget,
                    "the time for each pair, such as 30s (default: 10s); each gets three rounds anyway")
        ->option_text("TIME");
    addWorkloadFlags(command, settings.options);
    command.remove_option(command.get_option("--source")); // OLD and NEW give the sources.
    return {&command, [arguments] { return versus(*arguments); }};
}

} // namespace kernelscope
