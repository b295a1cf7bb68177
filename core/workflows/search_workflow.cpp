#include "workflows/search_workflow.hpp"

#include "formats/dispatch_file.hpp"
#include "formats/files.hpp"
#include "runs/input_files.hpp"
#include "runs/sweep_builder.hpp"
#include "search/candidates.hpp"
#include "search/t4_results.hpp"
#include "search/tunings_file.hpp"
#include "search/winner_export.hpp"

namespace kernelscope {
namespace {

SearchRules searchRulesOf(const SearchSettings& settings, const Sweep& sweep) {
    SearchRules rules{
        .isExhaustive = settings.isExhaustive, .seed = sweep.data.seed, .builders = settings.builders};
    if (!settings.budget.empty()) {
        rules.budget = inContext(Option{"--budget"}, [&] { return Budget::parse(settings.budget); });
    }
    return rules;
}

/// The command line that repeats the search.
std::string commandLineOf(const SearchSettings& settings) {
    std::string verb = "tune";
    if (settings.isExhaustive) {
        verb += " --exhaustive";
    }
    std::string budget = settings.budget;
    std::erase(budget, ' ');
    if (!budget.empty()) {
        verb += " --budget " + budget;
    }
    if (settings.builders) {
        verb += fmt::format(" --builders {}", *settings.builders);
    }
    return toCommandLine(settings.options, verb);
}

/// Some outputs are only for the built-in cases, and others only for a job file.
void requireOutputsFit(const SearchSettings& settings, const Sweep& sweep) {
    // `source` is set for any kernel of the user's: that of a job file, or an edited copy of a variant.
    if (settings.keepsWinners && sweep.source) {
        throw InputError("--keep is for the built-in kernels, since auto runs no others");
    }
    if (!settings.dispatchFile.empty() && sweep.jobFile) {
        throw InputError(
            "--save writes a dispatch file, which cannot hold a job file's parameters; use --csv or --t4");
    }
    if (!settings.header.empty() && !sweep.jobFile) {
        throw InputError(
            "--header writes a job file's parameters; for a built-in case, use --save or --keep");
    }
}

/// Tells a dispatch file by parsing it. Looking for its keywords is not enough, since a kernel's source could
/// contain them too.
bool isDispatchFile(const QFile& file) {
    try {
        readDispatchFile(file.fileName().toStdString());
        return true;
    } catch (const InputError&) {
        return false;
    }
}

/// Throws InputError if the files of --save, --t4 or --header could not be written after the search.
void requireWinnersWritable(const SearchSettings& settings, const SearchSpaces& spaces) {
    const bool hasFileOfOneSearch = !settings.dispatchFile.empty() || !settings.t4File.empty();
    if (hasFileOfOneSearch && spaces.size() != 1) {
        throw InputError("--save and --t4 hold one search; give one device, case, type and size");
    }
    requireReplaceable(settings.dispatchFile, "a dispatch file", isDispatchFile);
    if (settings.header.empty()) {
        return;
    }
    // A header holds one SizeComparison: the winners for all sizes on one device. compareSizes() gives one
    // for each device even without outcomes, which is enough to check the header before the search.
    const std::vector<SizeComparison> devices = compareSizes(spaces, /*outcomes=*/{});
    if (devices.size() != 1) {
        throw InputError("--header holds the winners of one device; choose one with --device");
    }
    inContext(Option{"--header"}, [&] { requireHeaderWritable(settings.header, devices.front()); });
}

} // namespace

PreparedSearch prepareSearch(SearchSettings settings, const DeviceChooser& chooseDevices) {
    settings.options.rounds.clear(); // A search has no rounds. It times its best candidates again instead.
    Sweep sweep = buildSweep(settings.options);
    const SearchRules rules = searchRulesOf(settings, sweep);
    // Listing the devices can take long, so all that can be checked without them is checked first.
    validateSweep(sweep);
    requireOutputsFit(settings, sweep);
    std::vector<OutputPath> outputs = outputPathsOf(settings.outputs);
    outputs.push_back({"--save", settings.dispatchFile});
    outputs.push_back({"--t4", settings.t4File});
    outputs.push_back({"--header", settings.header});
    requireInputsNotOverwritten(settings.options, sweep, outputs);

    const std::vector<DeviceInfo> devices = chooseDevices();
    auto campaign =
        std::make_shared<TuningCampaign>(searchSpacesOf(sweep, devices, rules.isExhaustive), rules);
    requireWinnersWritable(settings, campaign->spaces());
    return {std::move(settings), std::move(sweep), std::move(campaign)};
}

std::vector<Batch> sampleJobsOf(const PreparedSearch& search) {
    std::vector<Batch> batches;
    for (const std::shared_ptr<const SearchSpace>& space : search.campaign->spaces()) {
        batches.push_back({space->device(), space->sampleJobs()});
    }
    return batches;
}

std::unique_ptr<ActiveRun> openSearch(const PreparedSearch& search, JobQueue& queue) {
    const SearchSettings& settings = search.settings;
    OutputOptions outputs = settings.outputs;
    if (!settings.t4File.empty()) {
        // T4 is a JSON format in which tuners exchange results. An existing file is overwritten only if it
        // has the text `mark` near its start, and so is a T4 file too.
        outputs.extraFiles.push_back(
            {.path = settings.t4File, .kind = "a T4 file", .mark = "timeunit", .format = formatT4Results});
    }
    // On resuming, this gets the rows of the CSV file, and returns those that belong to this search.
    outputs.recall = [campaign = search.campaign, csv = outputs.csv, &queue](std::span<const Result> rows) {
        std::vector<Result> ownRows = campaign->recall(rows);
        if (ownRows.empty() && !rows.empty()) {
            emit queue.warned(fmt::format("the rows in {} are from another {}, so the search starts anew",
                                          csv, campaign->firstDifferingSetting(rows.back())));
        }
        return ownRows;
    };
    // These jobs never run. RunOutputs takes the CSV file's columns from them.
    std::vector<Batch> samples = sampleJobsOf(search);
    auto files = std::make_unique<RunOutputs>(std::move(outputs), samples, queue);
    return std::make_unique<ActiveRun>(queue, search.campaign, std::move(files), commandLineOf(settings));
}

SearchConclusion concludeSearch(const PreparedSearch& search, const Tally& tally) {
    const auto& spaces = search.campaign->spaces();
    SearchConclusion conclusion;
    conclusion.outcomes = search.campaign->outcomes();
    conclusion.comparisons = compareSizes(spaces, conclusion.outcomes);
    conclusion.isUnfinished = conclusion.outcomes.size() < spaces.size();
    std::size_t winners = 0;
    for (const TuningOutcome& outcome : conclusion.outcomes) {
        if (outcome.isUnfinished) {
            conclusion.isUnfinished = true;
        }
        if (outcome.winner) {
            ++winners;
        }
    }
    conclusion.isSuccess = winners == spaces.size() && tally.isSuccess();
    return conclusion;
}

void saveWinner(const SearchSettings& settings, const Result& winner) {
    if (settings.keepsWinners) {
        keepTuning(KeptTuning::of(winner));
    }
    if (!settings.dispatchFile.empty()) {
        writeFileAtomically(settings.dispatchFile, formatDispatchFile(dispatchFileOf(winner)));
    }
}

std::optional<std::string> saveHeader(const SearchSettings& settings, const SearchConclusion& conclusion) {
    if (settings.header.empty()) {
        return std::nullopt;
    }
    // An unfinished search must not overwrite the header of an earlier, complete one.
    if (conclusion.isUnfinished) {
        return "the search did not finish";
    }
    // With --header, prepareSearch() allows only one device.
    const SizeComparison& comparison = conclusion.comparisons.at(0);
    if (!comparison.hasAnyBest()) {
        return "no candidate passed";
    }
    writeHeader(settings.header, comparison);
    return std::nullopt;
}

} // namespace kernelscope
