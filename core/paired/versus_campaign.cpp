#include "paired/versus_campaign.hpp"

#include "paired/baseline_answer.hpp"
#include "paired/pooling.hpp"

#include <cmath>

namespace kernelscope {
namespace {

constexpr std::size_t fewestRounds = 3;
/// With shorter races, starting their workers would take most of the time on a noisy machine.
constexpr double racesInTheBudget = 30;
/// It is above 95%, because the verdict is looked at after every round and each look is a chance to err.
constexpr double versusConfidence = 0.99;

/// A clear verdict alone is not enough: "72% faster (23 to 90)" helps nobody.
bool isSettled(const Change& change, double thresholdPercent) {
    const auto [low, high] = change.percentInterval.value_or(Interval());
    const double width = std::log((100 + high) / (100 + low));
    const double size = std::abs(std::log1p(change.percent.value_or(0) / 100));
    return change.kind != ChangeKind::TooNoisy && width <= std::max(2 * thresholdPercent / 100, size / 2);
}

bool isTimedSide(const std::shared_ptr<JobPair::Side>& side) {
    return side && isMeasured(side->row.status);
}

/// Whether both have passed a check that cannot have given them different answers.
bool haveOneReference(const JobPair::Side& before, const JobPair::Side& after) {
    if (before.job.isBuiltIn()) {
        return true;
    }
    const UserWorkload& one = before.job.user();
    const UserWorkload& other = after.job.user();
    const auto& first = one.program->pythonReference;
    const auto& second = other.program->pythonReference;
    return before.row.status == Status::Passed && after.row.status == Status::Passed && first && second &&
           first->folder == second->folder && first->label() == second->label() &&
           differingParameters(one.point.parameters, other.point.parameters).empty();
}

} // namespace

std::optional<Job> VersusCampaign::comparisonOfAnswers(const JobPair& pair) {
    if (haveOneReference(*pair.before, *pair.after)) {
        return std::nullopt;
    }
    const auto workload = withBaseline(pair.after->job.user(), pair.before->job.user());
    if (!workload) {
        if (!pair.after->job.user().program->pythonCheck) {
            pair.after->row.addNote(
                "the two sides have different buffers, so their outputs were not compared");
        }
        return std::nullopt;
    }
    return Job{.workload = *workload,
               .method = {.cache = CacheState::Warm,
                          .samples = 1,
                          .timeoutSeconds = pair.after->job.method.timeoutSeconds}};
}

VersusCampaign::VersusCampaign(std::vector<JobPairsOnDevice> batches, VersusRules rules)
    : batches_(std::move(batches)), rules_(rules) {
    for (JobPairsOnDevice& batch : batches_) {
        for (JobPair& pair : batch.pairs) {
            standings_.push_back({&batch.device, &pair});
        }
    }
}

JobPair::Side* VersusCampaign::Standing::newcomer() const {
    for (JobPair::Side* side : {pair->before.get(), pair->after.get()}) {
        if (side != nullptr && !side->isValidated) {
            return side;
        }
    }
    return nullptr;
}

std::optional<Campaign::Assignment> VersusCampaign::next(const Route& machine) {
    Share& share = shares_[machine];
    const bool beginsRound = share.waiting.empty();
    if (beginsRound) {
        for (Standing& standing : standings_) {
            if (standing.device->route == machine && !standing.isOver) {
                share.waiting.push_back(&standing);
            }
        }
        ++share.rounds;
    }
    if (share.waiting.empty() || isWindingUp_) {
        return std::nullopt;
    }
    Standing& standing = *share.waiting.front();
    if (const JobPair::Side* side = standing.newcomer()) {
        return Assignment{standing.device, side->job};
    }
    if (!standing.hasSameAnswer) {
        if (auto comparison = comparisonOfAnswers(*standing.pair)) {
            return Assignment{standing.device, std::move(*comparison)};
        }
        standing.hasSameAnswer = true;
    }
    const auto& [before, after] = *standing.pair;
    Job race = after->job;
    race.purpose = Purpose::PairedRun;
    // The order is AB BA in one round and BA AB in the next, so that neither side always opens a new worker.
    race.baseline = {
        .workload = before->job.workload,
        .goesFirst = (standing.raceRatios.size() + standing.rounds()) % 2 == 1,
        .length = {.seconds = std::clamp(rules_.seconds / racesInTheBudget, PairedRunLength().seconds, 1.0),
                   .precision = rules_.thresholdPercent / 100 / 2}};
    share.since = std::chrono::steady_clock::now();
    return Assignment{.device = standing.device,
                      .job = std::move(race),
                      .needsNewWorker = beginsRound && share.rounds > 1 && rules_.renewsWorker};
}

std::vector<Result> VersusCampaign::digest(const Route& machine, Result row) {
    Share& share = shares_.at(machine);
    Standing& standing = *share.waiting.front();
    bool keepsItsTurn = true;
    if (JobPair::Side* side = standing.newcomer()) {
        side->row = row;
        side->isValidated = true;
        standing.isOver = standing.newcomer() == nullptr &&
                          !(isTimedSide(standing.pair->before) && isTimedSide(standing.pair->after));
    } else if (!standing.hasSameAnswer) {
        if (!isFailure(row.status)) {
            standing.hasSameAnswer = true;
            return {};
        }
        standing.isOver = true;
        standing.pair->after->row.fail(row.status, row.message);
    } else if (row.pairedTimes) {
        standing.spent += std::chrono::steady_clock::now() - share.since;
        record(standing, *row.pairedTimes, row);
        keepsItsTurn = standing.raceRatios.size() % 2 == 1;
    } else {
        row.message.insert(0, "while the two sides took turns, ");
        standing.isOver = true;
        // Two jobs that do not fit in memory together are judged by their own runs.
        if (isFailure(row.status)) {
            standing.pair->after->row.fail(row.status, row.message);
        }
    }
    if (standing.isOver || !keepsItsTurn) {
        share.waiting.pop_front();
    }
    return row.pairedTimes ? std::vector<Result>() : std::vector{row};
}

void VersusCampaign::record(Standing& standing, const PairedTimes& pairedTimes, const Result& race) const {
    standing.pairedTimes.append(pairedTimes);
    standing.raceRatios.push_back(1 / pairedTimes.speedUp().value);
    if (standing.raceRatios.size() % 2 == 1) {
        return;
    }
    // The new time follows from the old one and the change, so that the three figures of a line agree.
    Result& before = standing.pair->before->row;
    Result& after = standing.pair->after->row;
    after.throttling = race.throttling.empty() ? after.throttling : race.throttling;
    after.otherProcesses = std::max(after.otherProcesses, race.otherProcesses);
    const double beforeUs = summarise(standing.pairedTimes.baselineUs).median;
    before.medianUs = beforeUs;
    const Change change = changeOf(standing);
    after.medianUs = beforeUs * (1 + (change.percent.value_or(0) / 100));

    standing.isOver = standing.rounds() >= fewestRounds && (isSettled(change, rules_.thresholdPercent) ||
                                                            standing.spent.count() >= rules_.seconds);
}

Change VersusCampaign::changeOf(const Standing& standing) const {
    const auto rowOf = [](const std::shared_ptr<JobPair::Side>& side) { return side ? &side->row : nullptr; };
    const Result* before = rowOf(standing.pair->before);
    const Result* after = rowOf(standing.pair->after);
    if (after != nullptr && isFailure(after->status)) {
        return {before, after, ChangeKind::NowFails};
    }
    if (before == nullptr || after == nullptr) {
        return {before, after, before != nullptr ? ChangeKind::OnlyOld : ChangeKind::OnlyNew};
    }
    if (standing.rounds() == 0) {
        return changeBetween(*before, *after, rules_.thresholdPercent);
    }
    std::vector<double> ratios(standing.rounds());
    for (std::size_t round = 0; round < ratios.size(); ++round) {
        ratios[round] = std::sqrt(standing.raceRatios[2 * round] * standing.raceRatios[(2 * round) + 1]);
    }
    const Estimate ratio = estimateOverRounds(ratios, versusConfidence);
    return pairedChange(*before, *after, ratios.size() < fewestRounds ? Estimate{ratio.value} : ratio,
                        rules_.thresholdPercent);
}

std::vector<Change> VersusCampaign::changes() const {
    std::vector<Change> changes;
    for (const Standing& standing : standings_) {
        if (standing.newcomer() == nullptr) {
            changes.push_back(changeOf(standing));
        }
    }
    return changes;
}

std::size_t VersusCampaign::remainingJobs(const Route& machine) const {
    return static_cast<std::size_t>(std::ranges::count_if(standings_, [&](const Standing& standing) {
        return standing.device->route == machine && !standing.isOver;
    }));
}

} // namespace kernelscope
