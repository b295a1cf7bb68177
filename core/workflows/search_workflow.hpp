#pragma once

#include "runs/expansion.hpp"
#include "runs/run_options.hpp"
#include "search/size_comparison.hpp"
#include "search/tuning_campaign.hpp"
#include "workflows/active_run.hpp"

namespace kernelscope {

// The steps of `tune`, in order: prepareSearch(), openSearch(), the run itself, concludeSearch(), and then
// saveWinner() and saveHeader(). Those that read or write a file throw InputError.

struct SearchSettings {
    RunOptions options;
    OutputOptions outputs;
    std::string budget;                  ///< As typed, such as "200" or "5min". Empty means the default.
    std::optional<std::size_t> builders; ///< The most workers that may build ahead on each machine.
    bool isExhaustive = false;

    bool keepsWinners = false; ///< Whether `auto` uses the winners from now on.
    // An empty path means that the file is not written.
    std::string dispatchFile;
    std::string t4File;
    std::string header;
};

/// A search whose settings are valid, with one search space for each problem on each device. Nothing has been
/// written or measured yet.
struct PreparedSearch {
    SearchSettings settings;
    Sweep sweep;
    std::shared_ptr<TuningCampaign> campaign;
};

/// Reads the files that the options name, and makes the search spaces. It also refuses any output that could
/// not be written at the end, so that no search is wasted. This may take seconds, and can be done on any
/// thread.
PreparedSearch prepareSearch(SearchSettings settings, const DeviceChooser& chooseDevices);

/// A few of the search's jobs, from which a table or a file can take its columns.
std::vector<Batch> sampleJobsOf(const PreparedSearch& search);

/// Opens the output files, and returns the run, which has not started yet. A resumed search goes on from the
/// rows in its CSV file. If those rows are all from another search, it starts anew, and the queue emits a
/// warning.
std::unique_ptr<ActiveRun> openSearch(const PreparedSearch& search, JobQueue& queue);

struct SearchConclusion {
    std::vector<TuningOutcome> outcomes;     ///< One for each search space that was started.
    std::vector<SizeComparison> comparisons; ///< One for each device, and none for a built-in case.
    bool isUnfinished = false;
    bool isSuccess = false; ///< Every search space has a winner, and no job failed or was cancelled.
};

SearchConclusion concludeSearch(const PreparedSearch& search, const Tally& tally);

/// Keeps the winner for `auto`, and writes its dispatch file. Each is done only if the settings ask for it.
void saveWinner(const SearchSettings& settings, const Result& winner);

/// Writes the header, if the settings ask for one. If there is nothing fit to write, it leaves the file alone
/// and returns the reason, such as "no candidate passed".
std::optional<std::string> saveHeader(const SearchSettings& settings, const SearchConclusion& conclusion);

} // namespace kernelscope
