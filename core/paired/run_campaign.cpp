#include "paired/run_campaign.hpp"

#include "paired/pooling.hpp"

namespace kernelscope {
namespace {

/// A speed-up is unsteady if its confidence interval reaches further from the estimate than this fraction of
/// the estimate.
constexpr double steadyRatioShare = 0.15;

void noteDisturbances(Result& row) {
    if (!row.throttling.empty()) {
        row.addNote(fmt::format("the GPU was throttled ({})", row.throttling));
    }
    const std::uint64_t others = row.otherProcesses.value_or(0);
    if (others == 1) {
        row.addNote("1 other process was using the GPU");
    } else if (others > 1) {
        row.addNote(fmt::format("{} other processes were using the GPU", others));
    }
}

} // namespace

RunCampaign::RunCampaign(std::vector<Batch> batches, std::span<const Result> earlier)
    : batches_(std::move(batches)) {
    // The host baseline goes first, so that it has been validated by the time of a paired run against it.
    for (const Batch& batch : batches_) {
        if (batch.device.isHost) {
            addBatch(batch);
        }
    }
    for (const Batch& batch : batches_) {
        if (!batch.device.isHost) {
            addBatch(batch);
        }
    }
    for (const Result& row : earlier) {
        rememberIfHost(row);
    }
}

void RunCampaign::addBatch(const Batch& batch) {
    MachineWork& work = work_[batch.device.route];
    for (const Job& job : batch.jobs) {
        work.jobs.push_back({&batch.device, &job});
        rounds_ = job.method.rounds;
    }
}

std::optional<Campaign::Assignment> RunCampaign::next(const Route& machine) {
    MachineWork& work = work_.at(machine);
    if (work.jobs.empty() || work.round == rounds_) {
        return std::nullopt;
    }
    const JobState& state = work.jobs[work.position];
    Assignment assignment{state.device, *state.job};
    Job& job = assignment.job;
    if (!state.rounds.empty()) {
        job.returnsOutput = false; // The first round has already returned the output.
    }
    job.method.readsCopyRate = job.purpose == Purpose::Measure;
    job.method.readsGpuState = job.purpose == Purpose::Measure;
    // While the current job has paired runs waiting, it is handed out again, with the next of their
    // baselines.
    if (!work.pairedRuns.empty()) {
        Baseline baseline = work.pairedRuns.front().baseline;
        // The two sides swap places in each round, so that the placement of buffers favours neither.
        baseline.goesFirst = work.round % 2 == 1;
        job.baseline = std::move(baseline);
        job.purpose = Purpose::PairedRun;
        // A paired run ends by `baseline.length`, and not by --samples or --duration.
        job.method.samples.reset();
        job.method.durationSeconds.reset();
    }
    work.hasBegunJob = true;
    // Each round has a new worker, so that the spread between rounds includes what changes between workers.
    assignment.needsNewWorker = work.workersRound != work.round;
    work.workersRound = work.round;
    return assignment;
}

std::size_t RunCampaign::remainingJobs(const Route& machine) const {
    const MachineWork& work = work_.at(machine);
    // All jobs of this round and the later ones, less those that this round has done or begun. Paired runs do
    // not count as jobs.
    std::size_t remaining = ((rounds_ - work.round) * work.jobs.size()) - work.position;
    if (work.hasBegunJob) {
        --remaining;
    }
    return remaining;
}

void RunCampaign::rememberIfHost(const Result& row) {
    if (row.device == hostDeviceName) {
        hostMedians_[{row.host, row.caseName, row.type, row.size}] = row.medianUs.value_or(0);
    }
}

void RunCampaign::queuePairedRun(MachineWork& work, std::optional<SpeedUp>& speedUp,
                                 const LadderStep& baseline, bool isOnHost) {
    if (!speedUp || speedUp->baselineName != baseline.variant) {
        speedUp = SpeedUp{baseline.variant};
    }
    speedUp->baselineUs = baseline.medianUs;
    BuiltInWorkload workload = baseline.state->job->builtIn();
    if (isOnHost) {
        workload.source = nullptr; // The host baseline runs no kernel source.
    }
    work.pairedRuns.push_back({Baseline{workload, isOnHost}, &*speedUp});
}

void RunCampaign::planPairedRuns(MachineWork& work, JobState& state, const Result& row) {
    const auto host = hostMedians_.find({row.host, row.caseName, row.type, row.size});
    if (host != hostMedians_.end() && host->second > 0) {
        // The baseline is this job's own workload, run on the host.
        queuePairedRun(work, state.overHost, {&state, hostDeviceName, host->second}, /*isOnHost=*/true);
    }

    // A new problem or device starts a new ladder. All stored steps are of one problem, so it is enough to
    // compare with any one of them.
    const BuiltInWorkload& workload = state.job->builtIn();
    if (!work.ladderSteps.empty()) {
        const JobState& earlier = *work.ladderSteps.begin()->second.state;
        if (earlier.device != state.device || earlier.job->builtIn().problem != workload.problem) {
            work.ladderSteps.clear();
        }
    }
    // A variant is compared with the one before it that was given the same dispatch.
    const std::string dispatch = formatDispatch(workload.dispatch);
    if (const auto previous = work.ladderSteps.find(dispatch); previous != work.ladderSteps.end()) {
        queuePairedRun(work, state.overPreviousVariant, previous->second, /*isOnHost=*/false);
    }
    work.ladderSteps.insert_or_assign(dispatch, LadderStep{&state, row.variant, row.medianUs.value_or(0)});
}

std::vector<Result> RunCampaign::digest(const Route& machine, Result row) {
    MachineWork& work = work_.at(machine);
    JobState& state = work.jobs[work.position];
    // The row is from the job's own measurement, unless one of its paired runs was due.
    if (work.pairedRuns.empty()) {
        rememberIfHost(row);
        if (row.medianUs > 0 && state.job->isBuiltIn() && !state.device->isHost) {
            planPairedRuns(work, state, row);
        }
        state.rounds.push_back(std::move(row));
    } else {
        SpeedUp& speedUp = *work.pairedRuns.front().speedUp;
        work.pairedRuns.pop_front();
        if (row.pairedTimes) {
            speedUp.comparison.addAll(*row.pairedTimes);
        }
        speedUp.whyUnpaired = row.message;
    }
    if (!work.pairedRuns.empty()) {
        return {};
    }
    return advance(work);
}

std::vector<Result> RunCampaign::advance(MachineWork& work) {
    std::vector<Result> rows;
    work.hasBegunJob = false;
    // Each pass leaves one job behind: first the one that has just ended, and then any that are skipped.
    while (true) {
        if (work.round + 1 == rounds_) {
            rows.push_back(takeRow(work.jobs[work.position]));
        } else {
            ++jobsWithoutRows_;
        }
        ++work.position;
        if (work.position == work.jobs.size()) {
            work.position = 0;
            work.ladderSteps.clear();
            ++work.round;
        }
        // A job that has failed is not measured again, but its row keeps its place among the others.
        const bool skipsJob = work.round < rounds_ && work.jobs[work.position].hasEndedEarly();
        if (!skipsJob) {
            return rows;
        }
    }
}

std::vector<Result> RunCampaign::abandon(const Route& machine) {
    std::vector<Result> rows;
    MachineWork& work = work_.at(machine);
    for (std::size_t position = 0; position < work.jobs.size(); ++position) {
        // The job that was running gets its row from the MachineQueue, and that row says how the run ended.
        if (position == work.position || work.jobs[position].rounds.empty()) {
            continue;
        }
        Result row = takeRow(work.jobs[position]);
        if (row.timing && row.rounds < rounds_) {
            row.addNote(fmt::format("the run ended after {} of {} rounds", row.rounds.value_or(1), rounds_));
        }
        rows.push_back(std::move(row));
    }
    return rows;
}

Gain RunCampaign::gainOf(const SpeedUp& speedUp, Result& row) {
    if (speedUp.comparison.pairCount() > 0) {
        const Estimate estimate = speedUp.comparison.speedUp();
        return {.factor = estimate.value, .isUnsteady = !estimate.isWithin(steadyRatioShare)};
    }
    std::string note = fmt::format("the speed-up over {} was not measured in turns", speedUp.baselineName);
    if (!speedUp.whyUnpaired.empty()) {
        note += ": " + speedUp.whyUnpaired;
    }
    row.addNote(note);
    return {.factor = speedUp.baselineUs / row.medianUs.value_or(1), .isUnsteady = true};
}

Result RunCampaign::takeRow(JobState& state) {
    // This leaves `state` with only its device and its job.
    const JobState taken = std::exchange(state, {state.device, state.job});
    Result row = overRounds(taken.rounds);
    if (!(row.medianUs > 0)) {
        return row;
    }
    if (taken.device->isHost) {
        row.hostSpeedup = 1;
    } else if (taken.overHost) {
        const Gain gain = gainOf(*taken.overHost, row);
        row.hostSpeedup = gain.factor;
        row.unsteady.hostSpeedup = gain.isUnsteady;
    }
    if (taken.overPreviousVariant) {
        const Gain gain = gainOf(*taken.overPreviousVariant, row);
        row.gain = gain.factor;
        row.unsteady.gain = gain.isUnsteady;
        row.gainOver = taken.overPreviousVariant->baselineName;
    }
    noteDisturbances(row);
    return row;
}

} // namespace kernelscope
