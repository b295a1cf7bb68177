#include "workflows/versus_workflow.hpp"

#include "formats/job_names.hpp"
#include "jobs/file/budget.hpp"
#include "paired/job_pairs.hpp"
#include "runs/sweep_builder.hpp"

namespace kernelscope {
namespace {

VersusRules versusRulesOf(const VersusSettings& settings) {
    VersusRules rules{.thresholdPercent = settings.thresholdPercent};
    if (!settings.budget.empty()) {
        const auto time = inContext(Option{"--budget"}, [&] { return Budget::parseTime(settings.budget); });
        rules.seconds = time.count();
    }
    return rules;
}

/// The jobs of the baseline or of the candidate. A built-in case without a size gets one usual size, and not
/// its whole default list. Each job also reads the GPU's clock and power around its samples.
std::vector<Job> jobsOfSide(const Sweep& sweep, const DeviceInfo& device) {
    std::vector<Job> jobs = jobsAtUsualSize(sweep, device);
    for (Job& job : jobs) {
        job.method.readsGpuState = true;
    }
    return jobs;
}

/// One side of a pair, which counts as validated because its row has passed. Null if one of the job's files
/// has changed since the row was measured.
std::shared_ptr<JobPair::Side> validatedSideOf(const RowOfRun& measured, const DeviceInfo& device) {
    const std::optional<Job> job = jobBehind(measured.row, measured.options, device);
    if (!job) {
        return nullptr;
    }
    return std::make_shared<JobPair::Side>(
        JobPair::Side{.job = *job, .isValidated = true, .row = measured.row});
}

/// In a Change, `before` is the baseline's row and `after` the candidate's. One is null if a job has no
/// partner.
bool hasMeasuredCandidate(const Change& change) {
    return change.after != nullptr && isMeasured(change.after->status);
}

} // namespace

std::shared_ptr<VersusCampaign> prepareVersus(const VersusSettings& settings,
                                              const DeviceChooser& chooseDevices) {
    const VersusRules rules = versusRulesOf(settings);
    // Either both names are those of job files, or neither is.
    if (hasJobEnding(settings.baseline) != hasJobEnding(settings.candidate)) {
        throw InputError("give two job files, or two sources and their job file as {}", Option{"--job"});
    }
    const Sweep baseline = buildSweep(optionsOfSide(settings.options, settings.baseline));
    const Sweep candidate = buildSweep(optionsOfSide(settings.options, settings.candidate));
    std::vector<JobPairsOnDevice> batches;
    for (const DeviceInfo& device : chooseDevices()) {
        if (device.isHost) {
            throw InputError("the host baseline runs no kernels; `run --device host` with another device "
                             "times the two in turns");
        }
        std::vector<JobPair> pairs = pairJobs(jobsOfSide(baseline, device), jobsOfSide(candidate, device));
        batches.push_back({device, std::move(pairs)});
    }
    return std::make_shared<VersusCampaign>(std::move(batches), rules);
}

std::shared_ptr<VersusCampaign> prepareVersusOfRows(const RowOfRun& baseline, const RowOfRun& candidate,
                                                    const DeviceInfo& device, const VersusRules& rules) {
    const JobPair pair{validatedSideOf(baseline, device), validatedSideOf(candidate, device)};
    JobPairsOnDevice batch{device, {}};
    // `before` is the baseline's side, and `after` the candidate's.
    if (pair.before && pair.after) {
        batch.pairs.push_back(pair);
    }
    return std::make_shared<VersusCampaign>(std::vector{batch}, rules);
}

std::vector<Change> conclusiveChangesOf(const VersusCampaign& campaign) {
    if (!campaign.isComplete()) {
        return {};
    }
    std::vector<Change> conclusive;
    for (Change change : campaign.changes()) {
        const bool hasOtherOutput = change.after != nullptr && change.after->status == Status::Mismatch;
        if (change.isPaired || hasOtherOutput) {
            change.before = nullptr;
            change.after = nullptr;
            conclusive.push_back(change);
        }
    }
    return conclusive;
}

void requireReliableVerdict(const VersusSettings& settings, const VersusCampaign& campaign, bool passesGate) {
    if (!campaign.isComplete()) {
        throw Error("the comparison was cut short");
    }
    if (passesGate && std::ranges::none_of(campaign.changes(), hasMeasuredCandidate)) {
        throw Error("no job of {} could run", settings.candidate);
    }
}

} // namespace kernelscope
