// The commands `tune` and `tunings`. `tune` searches for the fastest candidate of a built-in case or a job
// file, with one search for each problem and device. Given a program after "--", it hands over to
// tuneApplication() instead. `tunings` lists or forgets the winners that were kept for `auto`.

#include "answers/tuning_report.hpp"
#include "application_run.hpp"
#include "application_tuning.hpp"
#include "base/tokens.hpp"
#include "device_choice.hpp"
#include "report/formats.hpp"
#include "result_printer.hpp"
#include "search/tunings_file.hpp"
#include "search/winner_export.hpp"
#include "terminal_run.hpp"
#include "workflows/search_workflow.hpp"

namespace kernelscope {
namespace {

constexpr auto tuneExamples = R"(--case scan --size 2^26 --keep
--case reduce --variant wave --group 64..1024 --items 4..64 --csv candidates.csv --save best.dispatch
matmul.toml --budget 5min --csv search.csv --resume
matmul.toml --size 256,1024 --header tuned.h
--overrides faster.toml -- ./my-program)";

struct TuneArguments {
    SearchSettings search;
    // Only for the tuning of a program.
    std::string overrides;
    std::string outcomePath;
};

/// Prints the compiler options that build a job file's candidate. `program` is that job's source, not a
/// program after "--". It is null for the built-in cases, which print nothing.
void printDefines(FILE* stream, const CandidateKey& candidate, const UserProgram* program) {
    if (program != nullptr && !candidate.parameters.empty()) {
        fmt::print(stream, "To build it: {}\n", printable(defineOptionsOf(candidate, *program)));
    }
}

/// For a job that was captured from a program, prints the command that puts the candidate back there.
void printWayBack(FILE* stream, const RunOptions& candidate) {
    if (candidate.jobFile.empty()) {
        return;
    }
    if (const std::optional<JobOrigin> origin = readJobFile({candidate.jobFile}, {}).origin) {
        const RunOptions choice{.groups = candidate.groups,
                                .jobFile = candidate.jobFile,
                                .assignments = candidate.assignments,
                                .tolerance = candidate.tolerance};
        fmt::print(stream, "To put it back: {} -- {}\n", printable(toCommandLine(choice, "apply")),
                   printable(origin->command));
    }
}

/// Prints what one search has found: what it learnt about the parameters, its best candidate, and the
/// commands that run and build that candidate.
void printOutcome(FILE* stream, const TuningOutcome& outcome, const RunOptions& options,
                  const UserProgram* program) {
    if (const std::string insight = formatText(sectionsOfInsight(outcome)); !insight.empty()) {
        fmt::print(stream, "\n{}", insight);
    }
    fmt::print(stream, "\n{}", formatText(reportOf(outcome)));
    if (const auto& best = outcome.best()) {
        fmt::print(stream, "To run it: {}\n", printable(toCommandLine(optionsToRepeat(*best, options))));
        printDefines(stream, CandidateKey::of(*best), program);
        printWayBack(stream, optionsToRepeat(*best, options));
    }
}

/// Prints how the winners compare across sizes, if more than one size was tuned.
void printSizeComparison(FILE* stream, const SizeComparison& comparison) {
    if (comparison.sizes.size() > 1 && comparison.hasAnyBest()) {
        fmt::print(stream, "\n{}", formatText(sectionsOf(comparison)));
        if (comparison.overall) { // This is the one candidate that does best over all the sizes.
            printDefines(stream, comparison.overall->candidate, comparison.program.get());
        }
    }
}

/// Each winner is printed before it is saved, so that a failed write does not hide it.
void printAndSave(const SearchSettings& settings, const SearchConclusion& conclusion) {
    FILE* stream = settings.outputs.isCsvOnStandardOutput() ? stderr : stdout;
    // A job file has a comparison of sizes for each device, and all have its source. A built-in case has
    // none.
    const UserProgram* program = nullptr;
    if (!conclusion.comparisons.empty()) {
        program = conclusion.comparisons.front().program.get();
    }
    for (const TuningOutcome& outcome : conclusion.outcomes) {
        printOutcome(stream, outcome, settings.options, program);
        // An unfinished search may have printed its best so far, but only a winner is saved.
        if (!outcome.winner) {
            continue;
        }
        saveWinner(settings, *outcome.winner);
        if (settings.keepsWinners) {
            fmt::print(stream, "Kept for auto. `kernelscope-cli tunings` lists and forgets what is kept.\n");
        }
    }
    for (const SizeComparison& comparison : conclusion.comparisons) {
        printSizeComparison(stream, comparison);
    }
    if (const std::optional<std::string> reason = saveHeader(settings, conclusion)) {
        fmt::print(stderr, "{} was not written, since {}\n", printable(settings.header), *reason);
    }
}

/// Unsupported candidates go to the files, but are printed only if some search has no candidate that its
/// device can run.
bool isWorthPrinting(const Result& row, const TuningCampaign& campaign) {
    const auto hasNoViableCandidate = [](const auto& space) { return space->viableCount() == 0; };
    return row.status != Status::Unsupported || std::ranges::any_of(campaign.spaces(), hasNoViableCandidate);
}

ExitStatus tune(const SearchSettings& settings) {
    const PreparedSearch search = prepareSearch(settings, [&] { return chooseDevices(settings.options); });
    ResultPrinter printer(sampleJobsOf(search), ResultPrinter::Layout::Tuning);

    TerminalQueue queue;
    const std::unique_ptr<ActiveRun> active = openSearch(search, queue);
    if (settings.outputs.resumes) {
        const std::size_t count = active->earlierRows().size();
        fmt::print(stderr, "{} holds {} of this search\n", settings.outputs.csv, counted(count, "row"));
    }
    const auto show = [&](const Result& row) {
        if (!isWorthPrinting(row, *search.campaign)) {
            return;
        }
        if (settings.outputs.isCsvOnStandardOutput()) {
            printMessageOf(row);
        } else {
            printer.print(row);
        }
    };
    runInTerminal(*active, show, [&] { return search.campaign->progress(); });

    const SearchConclusion conclusion = concludeSearch(search, active->tally());
    printAndSave(settings, conclusion);
    std::fflush(stdout); // In a shared pipe, the summary would otherwise land in the middle of a line.
    fmt::print(stderr, "{}\n", printable(active->tally().summary()));
    return exitStatusOf(conclusion.isSuccess);
}

/// The tuning of a program takes none of the options that describe jobs, except --group and --timeout.
void requireOnlyProgramOptions(const CLI::App& command) {
    for (const CLI::Option* given : command.parse_order()) {
        if (!isAmong(given->get_name(), {"--overrides", "--group", "--timeout"}) &&
            !given->check_name(childOutcomeOption)) {
            throw InputError("to tune a program, put it after --, and give only --overrides, --group and "
                             "--timeout before that");
        }
    }
}

/// The tunings that --forget selects. `which` is a number from the list, counted from 1, or "all".
std::vector<KeptTuning> tuningsNamed(const std::string& which, const std::vector<KeptTuning>& tunings) {
    if (lowerCase(which) == "all") {
        return tunings;
    }
    const std::uint64_t number = inContext(Option{"--forget"}, [&] { return parseCount(which); });
    if (number == 0 || number > tunings.size()) {
        throw InputError(Option{"--forget"}, "there is no tuning {}; the list has {}", number,
                         tunings.size());
    }
    return {tunings[number - 1]};
}

ExitStatus listOrForget(const std::string& toForget) {
    const std::vector<KeptTuning> tunings = readTunings();
    if (toForget.empty()) {
        for (std::size_t index = 0; index < tunings.size(); ++index) {
            fmt::print("{}: {}\n", index + 1, printable(tunings[index].describe()));
        }
    } else {
        const std::vector<KeptTuning> forgotten = tuningsNamed(toForget, tunings);
        forgetTunings(forgotten);
        for (const KeptTuning& tuning : forgotten) {
            fmt::print("Forgot: {}\n", printable(tuning.describe()));
        }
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
    SearchSettings& search = arguments->search;
    addJobFileArgument(command, search.options);
    addJobFlags(command, search.options, search.outputs);
    command.get_option("--variant")->description("implementations: all (default), NAME or CASE:NAME");
    command.add_flag("--exhaustive", search.isExhaustive, "measure every candidate in full")->group("Timing");
    command.add_option("--budget", search.budget, "stop each search after 200 candidates, 90s or 10min")
        ->option_text("N|TIME")
        ->group("Timing");
    command.add_option("--builders", search.builders, "processes that build a job file's candidates ahead")
        ->option_text("0..8")
        ->check(CLI::Range(0, 8))
        ->group("Timing");
    command.add_flag("--resume", search.outputs.resumes, "go on with the search that the --csv file holds")
        ->group("Output");
    command.add_flag("--keep", search.keepsWinners, "let auto use the winner on this device and driver")
        ->group("Output");
    addOutputFile(command, "--save", search.dispatchFile, "save the winner as a dispatch file");
    addOutputFile(command, "--header", search.header, "write a job file's winners as a C header");
    addOutputFile(command, "--t4", search.t4File, "write the candidates in Kernel Tuner's T4 format");
    addOutputFile(command, "--overrides", arguments->overrides,
                  "with -- PROGRAM, where to write its groups (default: overrides.toml)");
    addOutcomeOption(command, arguments->outcomePath);
    return {&command, [arguments, &command, &application] {
                // `tune` has two uses: it searches among the candidates of a job, or it tunes a whole
                // program. `application` is that program's command: the words after "--".
                if (application.empty() && arguments->overrides.empty()) {
                    return tune(arguments->search);
                }
                requireOnlyProgramOptions(command);
                if (arguments->overrides.empty()) {
                    arguments->overrides = "overrides.toml";
                }
                const RunOptions& options = arguments->search.options;
                return tuneApplication({application, arguments->overrides, options.groups, options.timeout},
                                       arguments->outcomePath);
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
