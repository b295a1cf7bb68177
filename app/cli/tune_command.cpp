#include "application_tuning.hpp"
#include "device_choice.hpp"
#include "formats/dispatch_file.hpp"
#include "insight_text.hpp"
#include "result_printer.hpp"
#include "runs/expansion.hpp"
#include "runs/input_files.hpp"
#include "runs/sweep_builder.hpp"
#include "search/candidates.hpp"
#include "search/t4_results.hpp"
#include "search/tuning_campaign.hpp"
#include "search/tunings_file.hpp"
#include "search/winner_export.hpp"
#include "terminal_run.hpp"

namespace kernelscope {
namespace {

constexpr auto tuneExamples = R"(--case scan --size 2^26 --keep
--case reduce --variant wave --group 64..1024 --items 4..64 --csv candidates.csv --save best.dispatch
matmul.toml --budget 5min --csv search.csv --resume
matmul.toml --size 256,1024 --header tuned.h
--overrides faster.toml -- ./my-program)";

struct TuneArguments {
    RunOptions options;
    OutputOptions outputs;
    std::string dispatchFile;
    std::string t4File;
    std::string header;
    std::string overrides;
    std::string budget;
    std::optional<std::size_t> builders;
    bool isExhaustive = false;
    bool keeps = false;

    /// Where the conclusions go. They must stay out of a CSV on standard output.
    [[nodiscard]] FILE* stream() const { return outputs.csv == "-" ? stderr : stdout; }
};

/// Parses the file, since a search for keywords could also match a kernel's source.
bool isDispatchFile(const QFile& file) {
    try {
        readDispatchFile(file.fileName().toStdString());
        return true;
    } catch (const InputError&) {
        return false;
    }
}

/// Returns sample jobs, from which the table takes its columns and their widths.
std::vector<Batch> startingJobs(const std::vector<SearchSpace>& spaces) {
    std::vector<Batch> batches;
    for (const SearchSpace& space : spaces) {
        batches.push_back({space.device, std::vector(space.ofJobFile ? 1 : 0, space.job)});
        for (const Lattice& lattice : space.lattices) {
            batches.back().jobs.push_back(space.jobOf(lattice.first + lattice.size() - 1));
        }
    }
    return batches;
}

/// `program` is null for the built-in cases.
void printDefines(FILE* stream, const CandidateKey& candidate, const UserProgram* program) {
    if (program != nullptr && !candidate.parameters.empty()) {
        fmt::print(stream, "To build it: {}\n", printable(defineOptionsOf(candidate, *program)));
    }
}

void conclude(const TuneArguments& arguments, const TuningOutcome& outcome, const UserProgram* program) {
    FILE* stream = arguments.stream();
    if (const std::string insight = insightTextOf(outcome); !insight.empty()) {
        fmt::print(stream, "\n{}", printable(insight));
    }
    fmt::print(stream, "\n{}\n", printable(outcome.describe()));
    if (const auto& best = outcome.best()) {
        fmt::print(stream, "To run it: {}\n",
                   printable(toCommandLine(optionsToRepeat(*best, arguments.options))));
        printDefines(stream, CandidateKey::of(*best), program);
    }
    if (!outcome.winner) {
        return;
    }
    if (arguments.keeps) {
        keepTuning(KeptTuning::of(*outcome.winner));
        fmt::print(stream, "Kept for auto. `kernelscope-cli tunings` lists and forgets what is kept.\n");
    }
    if (!arguments.dispatchFile.empty()) {
        writeFileAtomically(arguments.dispatchFile, formatDispatchFile(dispatchFileOf(*outcome.winner)));
    }
}

void concludeSizes(const TuneArguments& arguments, const SizeComparison& comparison, bool isUnfinished) {
    FILE* stream = arguments.stream();
    if (comparison.sizes.size() > 1 && comparison.hasAnyBest()) {
        fmt::print(stream, "\n{}", printable(sizesTextOf(comparison)));
        if (comparison.overall) {
            printDefines(stream, comparison.overall->candidate, comparison.program.get());
        }
    }
    if (arguments.header.empty()) {
        return;
    }
    // An earlier header is worth more than one from half a search.
    if (isUnfinished || !comparison.hasAnyBest()) {
        fmt::print(stderr, "{} was not written, since {}\n", printable(arguments.header),
                   isUnfinished ? "the search did not finish" : "no candidate passed");
    } else {
        writeHeader(arguments.header, comparison);
    }
}

/// Returns the number of searches that have a winner.
std::size_t concludeAll(const TuneArguments& arguments, const TuningCampaign& campaign) {
    const std::vector<TuningOutcome> outcomes = campaign.outcomes();
    const std::vector<SizeComparison> devices = compareSizes(campaign.spaces(), outcomes);
    std::size_t winners = 0;
    for (const TuningOutcome& outcome : outcomes) {
        conclude(arguments, outcome, devices.empty() ? nullptr : devices.front().program.get());
        winners += outcome.winner ? 1 : 0;
    }
    const bool isUnfinished = outcomes.size() < campaign.spaces().size() ||
                              std::ranges::any_of(outcomes, &TuningOutcome::isUnfinished);
    for (const SizeComparison& comparison : devices) {
        concludeSizes(arguments, comparison, isUnfinished);
    }
    return winners;
}

/// Finds what would keep the header from being written, before the search takes its time.
void requireHeaderPossible(const std::string& path, std::span<const SearchSpace> spaces) {
    if (path.empty()) {
        return;
    }
    const std::vector<SizeComparison> devices = compareSizes(spaces, {});
    if (devices.size() != 1) {
        throw InputError("--header holds the winners of one device; choose one with --device");
    }
    inContext(Option{"--header"}, [&] { requireHeaderWritable(path, devices.front()); });
}

/// Some outputs are only for the built-in cases, and others only for a job file.
void requireOutputsFit(const TuneArguments& arguments, const Sweep& sweep) {
    if (arguments.keeps && sweep.source) {
        throw InputError("--keep is for the built-in kernels, since auto runs no others");
    }
    if (!arguments.dispatchFile.empty() && sweep.jobFile) {
        throw InputError(
            "--save writes a dispatch file, which cannot hold a job file's parameters; use --csv or --t4");
    }
    if (!arguments.header.empty() && !sweep.jobFile) {
        throw InputError(
            "--header writes a job file's parameters; for a built-in case, use --save or --keep");
    }
}

ExitStatus tune(const TuneArguments& arguments) {
    const Sweep sweep = buildSweep(arguments.options);
    SearchRules rules{
        .isExhaustive = arguments.isExhaustive, .seed = sweep.data.seed, .builders = arguments.builders};
    if (!arguments.budget.empty()) {
        rules.budget = inContext(Option{"--budget"}, [&] { return Budget::parse(arguments.budget); });
    }
    if (!sweep.jobFile) {
        std::ignore = expandSweep(sweep, {}); // It finds mistakes before the wait for the devices.
    }
    requireOutputsFit(arguments, sweep);
    requireInputsKept(arguments.options, sweep,
                      outputPathsOf(arguments.outputs, {{"--save", arguments.dispatchFile},
                                                        {"--t4", arguments.t4File},
                                                        {"--header", arguments.header}}));
    const auto campaign = std::make_shared<TuningCampaign>(
        searchSpacesOf(sweep, chooseDevices(arguments.options), rules.isExhaustive), rules);
    if (campaign->spaces().size() != 1 && !(arguments.dispatchFile + arguments.t4File).empty()) {
        throw InputError("--save and --t4 hold one search; give one device, case, type and size");
    }
    requireReplaceable(arguments.dispatchFile, "a dispatch file", isDispatchFile);
    requireHeaderPossible(arguments.header, campaign->spaces());

    std::vector<Batch> starts = startingJobs(campaign->spaces());
    ResultPrinter printer(starts, ResultPrinter::Layout::Tuning);
    JobQueue queue;
    OutputOptions outputs = arguments.outputs;
    if (!arguments.t4File.empty()) {
        outputs.reports.push_back({arguments.t4File, "a T4 file", "timeunit", formatT4Results});
    }
    outputs.recall = [&](std::span<const Result> rows) {
        std::vector<Result> own = campaign->recall(rows);
        if (own.empty() && !rows.empty()) {
            fmt::print(stderr, "warning: the rows in {} are from another {}, so the search starts anew\n",
                       printable(outputs.csv), campaign->differenceOf(rows.back()));
        }
        return own;
    };
    RunOutputs files(outputs, starts, queue);
    if (outputs.resumes) {
        const std::size_t count = files.earlierRows().size();
        fmt::print(stderr, "{} holds {} row{} of this search\n", outputs.csv, count, count == 1 ? "" : "s");
    }
    const std::string command = toCommandLine(
        arguments.options, tuneVerb(arguments.budget, arguments.isExhaustive) +
                               (rules.builders ? fmt::format(" --builders {}", *rules.builders) : ""));
    const auto show = [&](const Result& row) {
        // Unsupported candidates go to the files, and are printed only if a search has no viable one.
        if (row.status != Status::Unsupported ||
            std::ranges::any_of(campaign->spaces(),
                                [](const SearchSpace& space) { return space.viableCount() == 0; })) {
            arguments.outputs.csv == "-" ? printMessageOf(row) : printer.print(row);
        }
    };
    const Tally tally =
        runInTerminal(queue, files, campaign, command, show, [&] { return campaign->progress(); });

    const std::size_t winners = concludeAll(arguments, *campaign);
    std::fflush(stdout); // In a shared pipe, the summary would otherwise land in the middle of a line.
    fmt::print(stderr, "{}\n", tally.summary());
    return winners == campaign->spaces().size() && tally.isSuccess() ? Success : JobFailed;
}

ExitStatus listOrForget(const std::string& which) {
    const std::vector<KeptTuning> tunings = readTunings();
    std::span<const KeptTuning> chosen = tunings;
    if (!which.empty() && lowerCase(which) != "all") {
        const std::uint64_t number = inContext(Option{"--forget"}, [&] { return parseCount(which); });
        if (number == 0 || number > tunings.size()) {
            throw InputError(Option{"--forget"}, "there is no tuning {}; the list has {}", number,
                             tunings.size());
        }
        chosen = chosen.subspan(number - 1, 1);
    }
    if (!which.empty()) {
        forgetTunings(chosen);
    }
    for (const KeptTuning& tuning : chosen) {
        fmt::print("{}: {}\n", which.empty() ? fmt::to_string(&tuning - tunings.data() + 1) : "Forgot",
                   printable(tuning.describe()));
    }
    if (tunings.empty()) {
        fmt::print(stderr, "No tuning is kept. `kernelscope-cli tune --keep` keeps one.\n");
    }
    return Success;
}

} // namespace

Command addTuneCommand(CLI::App& program, const Application& application) {
    CLI::App& command = addSubcommand(
        program, "tune", "Search for the fastest variant and dispatch, or for a program's best groups",
        tuneExamples);
    const auto arguments = std::make_shared<TuneArguments>();
    addJobFileArgument(command, arguments->options);
    addJobFlags(command, arguments->options, arguments->outputs);
    command.get_option("--variant")->description("implementations: all (default), NAME or CASE:NAME");
    command.add_flag("--exhaustive", arguments->isExhaustive, "measure every candidate in full")
        ->group("Timing");
    command.add_option("--budget", arguments->budget, "stop each search after 200 candidates, 90s or 10min")
        ->option_text("N|TIME")
        ->group("Timing");
    command
        .add_option("--builders", arguments->builders, "processes that build a job file's candidates ahead")
        ->option_text("0..8")
        ->check(CLI::Range(0, 8))
        ->group("Timing");
    command
        .add_flag("--resume", arguments->outputs.resumes, "go on with the search that the --csv file holds")
        ->group("Output");
    command.add_flag("--keep", arguments->keeps, "let auto use the winner on this device and driver")
        ->group("Output");
    addOutputFile(command, "--save", arguments->dispatchFile, "save the winner as a dispatch file");
    addOutputFile(command, "--header", arguments->header, "write a job file's winners as a C header");
    addOutputFile(command, "--t4", arguments->t4File, "write the candidates in Kernel Tuner's T4 format");
    addOutputFile(command, "--overrides", arguments->overrides,
                  "with -- PROGRAM, where to write its groups (default: overrides.toml)");
    return {&command, [arguments, &command, &application] {
                if (application.empty() && arguments->overrides.empty()) {
                    return tune(*arguments);
                }
                for (const CLI::Option* given : command.parse_order()) {
                    if (given->get_name() != "--overrides" && given->get_name() != "--group") {
                        throw InputError("to tune a program, put it after --, and give only --overrides and "
                                         "--group before that");
                    }
                }
                return tuneApplication(application,
                                       arguments->overrides.empty() ? "overrides.toml" : arguments->overrides,
                                       arguments->options.groups);
            }};
}

Command addTuningsCommand(CLI::App& program) {
    CLI::App& command =
        addSubcommand(program, "tunings", "List or forget the tunings that auto uses", "--forget all");
    const auto which = std::make_shared<std::string>();
    command.add_option("--forget", *which, "a number from the list, or all")->option_text("N");
    return {&command, [which] { return listOrForget(*which); }};
}

} // namespace kernelscope
