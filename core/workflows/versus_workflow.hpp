#pragma once

#include "paired/versus_campaign.hpp"
#include "runs/expansion.hpp"
#include "runs/run_options.hpp"

namespace kernelscope {

// Timing a candidate in turns with its baseline. Prepare the campaign in one of the two ways below, on any
// thread, and run it as an ActiveRun. Both ways throw InputError.

struct VersusSettings {
    // Each is a job file, a source, or a built-in CASE:VARIANT.
    std::string baseline;
    std::string candidate;
    RunOptions options; ///< For both sides.
    double thresholdPercent = defaultThresholdPercent;
    std::string budget; ///< The time for each pair of jobs, as typed. Empty means the default.
};

/// Pairs the jobs of two kernels that the user has named. The campaign validates both before it times them.
std::shared_ptr<VersusCampaign> prepareVersus(const VersusSettings& settings,
                                              const DeviceChooser& chooseDevices);

/// A row that has passed, with the options of the run that gave it.
struct RowOfRun {
    Result row;
    RunOptions options;
};

/// Pairs the jobs behind two rows. The campaign has nothing to do if a file of either has changed since.
std::shared_ptr<VersusCampaign> prepareVersusOfRows(const RowOfRun& baseline, const RowOfRun& candidate,
                                                    const DeviceInfo& device, const VersusRules& rules);

/// For a campaign from prepareVersusOfRows(): the changes that add to what the two rows already showed,
/// because the jobs were timed in turns or their outputs differ. Returns none if the campaign was cut short.
/// The changes' pointers to rows are null, so they can outlive the campaign.
std::vector<Change> conclusiveChangesOf(const VersusCampaign& campaign);

/// Throws Error if the verdict of the gate, which is the pass or fail for CI, cannot be relied on: the
/// campaign was cut short, or the gate has passed only because no job of the candidate could run.
void requireReliableVerdict(const VersusSettings& settings, const VersusCampaign& campaign, bool passesGate);

} // namespace kernelscope
