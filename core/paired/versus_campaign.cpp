#include "paired/versus_campaign.hpp"

#include "paired/shared_answer.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// One paired run may take a pair's time limit divided by this, but at most longestPairedRunSeconds. With
/// shorter paired runs, starting their workers would take most of the time on a noisy machine.
constexpr double pairedRunsInTheBudget = 30;
constexpr double longestPairedRunSeconds = 1;

/// Whether the side exists, and its validation has given it a time.
bool isTimedSide(const std::shared_ptr<JobPair::Side>& side) {
    return side && isMeasured(side->row.status);
}

const Result* rowOfSide(const std::shared_ptr<JobPair::Side>& side) {
    if (!side) {
        return nullptr;
    }
    return &side->row;
}

/// Whether both were validated against the same reference, so that their outputs must agree. That holds for
/// any two kernels of a built-in case. Job files must have the same Python reference, and no parameters that
/// differ.
bool haveOneReference(const JobPair::Side& before, const JobPair::Side& after) {
    if (before.job.isBuiltIn()) {
        return true;
    }
    if (before.row.status != Status::Passed || after.row.status != Status::Passed) {
        return false;
    }
    const UserWorkload& one = before.job.user();
    const UserWorkload& other = after.job.user();
    const auto& first = one.program->pythonReference;
    const auto& second = other.program->pythonReference;
    return first && second && first->folder == second->folder && first->label() == second->label() &&
           differingParameters(one.point.parameters, other.point.parameters).empty();
}

/// The job that validates `after` against the outputs of `before`. Empty if the two have one reference, or if
/// their outputs cannot be compared. If the reason is that their buffers differ, the row of `after` gets a
/// note.
std::optional<Job> jobThatComparesOutputs(const JobPair& pair) {
    if (haveOneReference(*pair.before, *pair.after)) {
        return std::nullopt;
    }
    const auto workload = withAnswerOf(pair.after->job.user(), pair.before->job.user());
    // withAnswerOf() also declines if a side has a verify function, which may accept several answers.
    if (!workload) {
        if (!pair.before->job.user().program->verifyFunction &&
            !pair.after->job.user().program->verifyFunction) {
            pair.after->row.addNote(
                "the two sides have different buffers, so their outputs were not compared");
        }
        return std::nullopt;
    }
    // Only the job's status is used, so it is timed as briefly as possible.
    return Job{.workload = *workload,
               .method = {.cache = CacheState::Warm,
                          .samples = 1,
                          .timeoutSeconds = pair.after->job.method.timeoutSeconds}};
}

} // namespace

VersusCampaign::VersusCampaign(std::vector<JobPairsOnDevice> batches, VersusRules rules)
    : batches_(std::move(batches)), rules_(rules) {
    for (JobPairsOnDevice& batch : batches_) {
        for (JobPair& pair : batch.pairs) {
            states_.push_back({&batch.device, &pair});
        }
    }
}

JobPair::Side* VersusCampaign::PairState::unvalidatedSide() const {
    for (JobPair::Side* side : {pair->before.get(), pair->after.get()}) {
        if (side != nullptr && !side->isValidated) {
            return side;
        }
    }
    return nullptr;
}

void VersusCampaign::beginRound(const Route& machine, MachineWork& work) {
    for (PairState& state : states_) {
        if (state.device->route == machine && !state.isOver) {
            work.waiting.push_back(&state);
        }
    }
    ++work.roundsBegun;
}

Job VersusCampaign::nextPairedRun(const PairState& state) const {
    // The side that "goes first" is built and gets its buffers first, which decides their place in memory.
    // Each side goes first in one of a round's two paired runs. The order of those two runs alternates from
    // round to round, so that neither side is always the first in a new worker. pairCount() is the number of
    // finished rounds here.
    const bool isOddRound = state.rounds.pairCount() % 2 == 1;
    const bool isSecondOfRound = state.firstRatioOfRound.has_value();
    // The paired run ends after `seconds`, which is never below the default, or once its ratio is known to
    // within half of the threshold.
    const PairedRunLength length{.seconds = std::clamp(rules_.seconds / pairedRunsInTheBudget,
                                                       PairedRunLength().seconds, longestPairedRunSeconds),
                                 .precision = rules_.thresholdPercent / 100 / 2};

    Job job = state.pair->after->job;
    job.purpose = Purpose::PairedRun;
    job.baseline = Baseline{.workload = state.pair->before->job.workload,
                            .goesFirst = isOddRound != isSecondOfRound,
                            .length = length};
    return job;
}

std::optional<Campaign::Assignment> VersusCampaign::next(const Route& machine) {
    MachineWork& work = work_[machine];
    const bool beginsRound = work.waiting.empty();
    if (beginsRound) {
        beginRound(machine, work);
    }
    if (work.waiting.empty() || isWindingUp_) {
        return std::nullopt;
    }
    // A pair goes through three stages: the validation of each side, the comparison of their outputs, and
    // then paired runs until it is over.
    PairState& state = *work.waiting.front();
    if (const JobPair::Side* side = state.unvalidatedSide()) {
        return Assignment{state.device, side->job};
    }
    if (!state.hasSameAnswer) {
        if (auto job = jobThatComparesOutputs(*state.pair)) {
            return Assignment{state.device, std::move(*job)};
        }
        state.hasSameAnswer = true;
    }
    work.pairedRunStart = std::chrono::steady_clock::now();
    return Assignment{.device = state.device,
                      .job = nextPairedRun(state),
                      .needsNewWorker = beginsRound && work.roundsBegun > 1 && rules_.renewsWorker};
}

// The branches follow those of next(): a validation, the comparison of the outputs, or a paired run.
std::vector<Result> VersusCampaign::digest(const Route& machine, Result row) {
    MachineWork& work = work_.at(machine);
    PairState& state = *work.waiting.front();
    bool hasFinishedRound = false;
    if (JobPair::Side* side = state.unvalidatedSide()) {
        side->row = row;
        side->isValidated = true;
        const bool canBePaired = isTimedSide(state.pair->before) && isTimedSide(state.pair->after);
        state.isOver = state.unvalidatedSide() == nullptr && !canBePaired;
    } else if (!state.hasSameAnswer) {
        // The row is from the job that compares the outputs. It is published only if that job has failed.
        if (!isFailure(row.status)) {
            state.hasSameAnswer = true;
            return {};
        }
        state.isOver = true;
        state.pair->after->row.fail(row.status, row.message);
    } else if (row.pairedTimes) {
        state.spent += std::chrono::steady_clock::now() - work.pairedRunStart;
        recordPairedRun(state, *row.pairedTimes, row);
        hasFinishedRound = !state.firstRatioOfRound;
    } else {
        row.message.insert(0, "while the two sides took turns, ");
        state.isOver = true;
        // The paired run gave no times. If the reason is only that the two jobs do not fit in memory
        // together, neither has failed, and they are judged by the times from their validations.
        if (isFailure(row.status)) {
            state.pair->after->row.fail(row.status, row.message);
        }
    }
    if (state.isOver || hasFinishedRound) {
        work.waiting.pop_front();
    }
    // A paired run that gave times publishes no row. Its times have gone into the rows of the two sides.
    if (row.pairedTimes) {
        return {};
    }
    return {std::move(row)};
}

void VersusCampaign::recordPairedRun(PairState& state, const PairedTimes& times, const Result& row) const {
    state.beforeSamplesUs.insert(state.beforeSamplesUs.end(), times.baselineUs.begin(),
                                 times.baselineUs.end());
    const double ratio = 1 / times.speedUp().value; // The candidate's time divided by the baseline's.
    if (!state.firstRatioOfRound) {
        state.firstRatioOfRound = ratio;
        return;
    }
    // The sides swapped places between the two runs, so the geometric mean cancels the effect of the buffers'
    // placement.
    state.rounds.addTimeRatio(std::sqrt(*state.firstRatioOfRound * ratio));
    state.firstRatioOfRound.reset();
    state.isOver = state.rounds.canStop(
        {.seconds = rules_.seconds, .thresholdPercent = rules_.thresholdPercent}, state.spent.count());

    Result& before = state.pair->before->row;
    Result& after = state.pair->after->row;
    if (!row.throttling.empty()) {
        after.throttling = row.throttling;
    }
    after.otherProcesses = std::max(after.otherProcesses, row.otherProcesses);
    // The candidate's time is computed from the baseline's time and the ratio, so that the two times and the
    // change that users see agree with each other.
    const double beforeUs = summarise(state.beforeSamplesUs).median;
    before.medianUs = beforeUs;
    after.medianUs = beforeUs * state.rounds.timeRatio().value;
}

Change VersusCampaign::changeOf(const PairState& state) const {
    const Result* before = rowOfSide(state.pair->before);
    const Result* after = rowOfSide(state.pair->after);
    if (after == nullptr) {
        return {before, after, ChangeKind::OnlyOld};
    }
    if (isFailure(after->status)) {
        return {before, after, ChangeKind::NowFails};
    }
    if (before == nullptr) {
        return {before, after, ChangeKind::OnlyNew};
    }
    if (state.rounds.pairCount() == 0) {
        // No round was completed, so the two validations' times are compared as separate runs.
        return changeBetween(*before, *after, rules_.thresholdPercent);
    }
    return pairedChange(*before, *after, state.rounds.timeRatio(), rules_.thresholdPercent);
}

std::vector<Change> VersusCampaign::changes() const {
    std::vector<Change> changes;
    for (const PairState& state : states_) {
        if (state.unvalidatedSide() == nullptr) {
            changes.push_back(changeOf(state));
        }
    }
    return changes;
}

// The number of paired runs is not known in advance, so each unfinished pair counts as one job.
std::size_t VersusCampaign::remainingJobs(const Route& machine) const {
    std::size_t count = 0;
    for (const PairState& state : states_) {
        if (state.device->route == machine && !state.isOver) {
            ++count;
        }
    }
    return count;
}

} // namespace kernelscope
