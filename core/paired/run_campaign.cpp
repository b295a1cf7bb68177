#include "paired/run_campaign.hpp"

#include "paired/pooling.hpp"

namespace kernelscope {
namespace {

/// A ratio is unsteady if its interval reaches further than this share of it.
constexpr double steadyRatioShare = 0.15;

void noteDisturbances(Result& row) {
    if (!row.throttling.empty()) {
        row.addNote(fmt::format("the GPU was throttled ({})", row.throttling));
    }
    if (const std::uint64_t others = row.otherProcesses.value_or(0); others > 0) {
        row.addNote(
            fmt::format("{} other process{} using the GPU", others, others == 1 ? " was" : "es were"));
    }
}

} // namespace

RunCampaign::RunCampaign(std::vector<Batch> batches, std::span<const Result> earlier)
    : batches_(std::move(batches)) {
    // The host baseline goes first, so that it has been validated by the time that a job races it.
    for (const bool takesHosts : {true, false}) {
        for (const Batch& batch : batches_) {
            std::vector<Entry>& entries = shares_[batch.device.route].entries;
            for (const Job& job :
                 batch.device.isHost == takesHosts ? std::span(batch.jobs) : std::span<const Job>()) {
                entries.push_back({&batch.device, &job});
                rounds_ = job.method.rounds;
            }
        }
    }
    for (const Result& row : earlier) {
        noteIfHost(row);
    }
}

std::optional<Campaign::Assignment> RunCampaign::next(const Route& machine) {
    Share& share = shares_.at(machine);
    if (share.entries.empty() || share.round == rounds_) {
        return std::nullopt;
    }
    const Entry& entry = share.entries[share.position];
    Assignment assignment{entry.device, *entry.job};
    Job& job = assignment.job;
    job.returnsOutput &= entry.rounds.empty();
    job.method.readsCopyRate = job.method.readsGpuState = job.purpose == Purpose::Measure;
    if (!share.races.empty()) {
        job.purpose = Purpose::PairedRun;
        job.baseline = share.races.front().baseline;
        job.baseline->goesFirst = share.round % 2 == 1;
        job.method.samples.reset();
        job.method.durationSeconds.reset();
    }
    share.hasBegunEntry = true;
    assignment.needsNewWorker = std::exchange(share.workersRound, share.round) != share.round;
    return assignment;
}

std::size_t RunCampaign::remainingJobs(const Route& machine) const {
    const Share& share = shares_.at(machine);
    return ((rounds_ - share.round) * share.entries.size()) - share.position - (share.hasBegunEntry ? 1 : 0);
}

void RunCampaign::noteIfHost(const Result& row) {
    if (row.device == hostDeviceName) {
        hostMedians_[{row.host, row.caseName, row.type, row.size}] = row.medianUs.value_or(0);
    }
}

void RunCampaign::planRaces(Share& share, Entry& entry, const Result& row) {
    const BuiltInWorkload& workload = entry.job->builtIn();
    const auto plan = [&](std::optional<Rivalry>& rivalry, const Rung& baseline, bool isOnHost) {
        if (!rivalry || rivalry->variant != baseline.variant) {
            rivalry = Rivalry{baseline.variant};
        }
        rivalry->medianUs = baseline.medianUs;
        BuiltInWorkload other = baseline.entry->job->builtIn();
        other.source = isOnHost ? nullptr : other.source;
        share.races.push_back({{other, isOnHost}, &*rivalry});
    };
    if (const auto host = hostMedians_.find({row.host, row.caseName, row.type, row.size});
        host != hostMedians_.end() && host->second > 0) {
        plan(entry.withHost, {&entry, hostDeviceName, host->second}, true);
    }
    // The jobs of one problem are consecutive, so any rung tells whether the ladder is still the same.
    if (const Entry* last = share.rungs.empty() ? nullptr : share.rungs.begin()->second.entry;
        last != nullptr &&
        (last->device != entry.device || last->job->builtIn().problem != workload.problem)) {
        share.rungs.clear();
    }
    const Rung own{&entry, row.variant, row.medianUs.value_or(0)};
    if (const auto [below, isFirst] = share.rungs.try_emplace(formatDispatch(workload.dispatch), own);
        !isFirst) {
        plan(entry.withVariant, std::exchange(below->second, own), false);
    }
}

std::vector<Result> RunCampaign::digest(const Route& machine, Result row) {
    Share& share = shares_.at(machine);
    Entry& entry = share.entries[share.position];
    if (share.races.empty()) {
        noteIfHost(row);
        if (row.medianUs > 0 && entry.job->isBuiltIn() && !entry.device->isHost) {
            planRaces(share, entry, row);
        }
        entry.rounds.push_back(std::move(row));
    } else {
        Rivalry& rivalry = *share.races.front().rivalry;
        share.races.pop_front();
        rivalry.pairedTimes.append(row.pairedTimes ? *row.pairedTimes : PairedTimes());
        rivalry.obstacle = row.message;
    }
    return share.races.empty() ? advance(share) : std::vector<Result>();
}

// A job that has failed sits out the other rounds, but its row keeps its place among the others.
std::vector<Result> RunCampaign::advance(Share& share) {
    std::vector<Result> rows;
    share.hasBegunEntry = false;
    for (bool isDone = true; isDone;
         isDone = share.round < rounds_ && share.entries[share.position].hasEndedEarly()) {
        if (share.round + 1 == rounds_) {
            rows.push_back(takeRow(share.entries[share.position]));
        } else {
            ++jobsWithoutRows_;
        }
        if (++share.position == share.entries.size()) {
            share.position = 0;
            share.rungs.clear();
            ++share.round;
        }
    }
    return rows;
}

std::vector<Result> RunCampaign::abandon(const Route& machine) {
    std::vector<Result> rows;
    Share& share = shares_.at(machine);
    for (Entry& entry : share.entries) {
        // The job that was under way gets the row that says how the run ended.
        if (!entry.rounds.empty() && &entry != &share.entries.at(share.position)) {
            Result& row = rows.emplace_back(takeRow(entry));
            if (row.timing && row.rounds < rounds_) {
                row.addNote(
                    fmt::format("the run ended after {} of {} rounds", row.rounds.value_or(1), rounds_));
            }
        }
    }
    return rows;
}

Result RunCampaign::takeRow(Entry& entry) {
    const Entry taken = std::exchange(entry, {entry.device, entry.job});
    Result row = overRounds(taken.rounds);
    if (!(row.medianUs > 0)) {
        return row;
    }
    const auto speedUpOver = [&](const Rivalry& baseline, bool& isUnsteady) {
        if (baseline.pairedTimes.candidateUs.empty()) {
            isUnsteady = true;
            row.addNote(fmt::format("the speed-up over {} was not measured in turns{}", baseline.variant,
                                    baseline.obstacle.empty() ? "" : ": " + baseline.obstacle));
            return baseline.medianUs / row.medianUs.value_or(1);
        }
        const Estimate speedUp = baseline.pairedTimes.speedUp();
        isUnsteady = !speedUp.isWithin(steadyRatioShare);
        return speedUp.value;
    };
    if (taken.device->isHost) {
        row.hostSpeedup = 1;
    } else if (taken.withHost) {
        row.hostSpeedup = speedUpOver(*taken.withHost, row.unsteady.hostSpeedup);
    }
    if (taken.withVariant) {
        row.gain = speedUpOver(*taken.withVariant, row.unsteady.gain);
        row.gainOver = taken.withVariant->variant;
    }
    noteDisturbances(row);
    return row;
}

} // namespace kernelscope
