#include "search/tuner.hpp"

#include "base/limits.hpp"
#include "paired/shared_answer.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// A candidate that takes this many times as long as the best is dropped after a few samples.
constexpr double hopelessFactor = 1.5;
constexpr std::size_t mostFinalists = 4;
/// After this many candidates, a row's build is discarded unless the row is the fastest so far. A source and
/// its PTX can take 200 KiB, and a search can try ten candidates in a second.
constexpr std::size_t mostRowsWithBuilds = 500;

/// For example, "scan i32 2^24 on DEVICE".
std::string describeProblem(const SearchSpace& space) {
    const Result row = Result::of(space.problemJob(), space.device());
    std::string sizes = formatCount(row.size);
    if (!formatParameters(row.otherSizes()).empty()) {
        sizes = formatParameters(row.sizes);
    }
    return fmt::format("{} {} {} on {}", row.caseName, nameOf(row.type), sizes, space.device().label());
}

} // namespace

Tuner::Tuner(const SearchSpace& space, const SearchRules& rules)
    : space_(space), isExhaustive_(rules.isExhaustive), budget_(space.budgetUnder(rules)),
      search_(space.makeSearch(rules)), outcome_{.problem = describeProblem(space),
                                                 .viableCount = space.viableCount(),
                                                 .isCountExact = space.isCountExact()},
      answerCandidate_(space.answerCandidate()) {
    if (answerCandidate_) {
        answer_ = space.jobOf(*answerCandidate_).user(); // Other machines need it before it has run.
    }
}

Job Tuner::withCommonAnswer(Job job) const {
    if (!answer_ || job.user().identity == answer_->identity) {
        return job;
    }
    if (auto compared = withAnswerOf(job.user(), *answer_)) {
        job.workload = std::move(*compared);
    }
    return job;
}

void Tuner::recall(const CandidateRow& recalled) {
    const auto role = recalled.row.tuning;
    // These two roles mark the rows of the search. All other rows are from a confirmation.
    if (role == TuningRole::Candidate || role == TuningRole::Dropped) {
        // A dropped candidate had only a few samples, so an exhaustive search measures it again.
        const bool needsFullTiming = isExhaustive_ && role == TuningRole::Dropped;
        if (!recorded_.contains(recalled.candidate) && !needsFullTiming) {
            recordCandidate(recalled, space_.isViable(recalled.candidate));
            recalledCount_ = outcome_.triedCount;
        }
        return;
    }
    // The winner is the last row of a confirmation, so a finalist after it belongs to a later one.
    if (!recalledFinalists_.empty() && recalledFinalists_.back().row.tuning == TuningRole::Winner) {
        recalledFinalists_.clear();
    }
    recalledFinalists_.push_back(recalled);
    if (role == TuningRole::Winner) {
        formerWinners_.insert(recalled.candidate);
    }
}

void Tuner::recordCandidate(const CandidateRow& candidateRow, bool isViable) {
    const auto& [candidate, row] = candidateRow;
    recorded_.insert(candidate);
    search_->record(candidate, timeOrInfinity(row));
    if (isViable) {
        ++outcome_.triedCount;
    }
    // The interrupted run's confirmation came before this candidate, so its verdict no longer holds.
    recalledFinalists_.clear();
    // A job file without a reference takes one candidate's outputs as the right answer. If the candidate that
    // was meant for this has failed, the next one to pass takes its place.
    if (!isMeasured(row.status)) {
        if (candidate == answerCandidate_) {
            answer_.reset();
        }
        return;
    }
    if (!answer_ && space_.lacksAnswer()) {
        answer_ = space_.jobOf(candidate).user();
    }
    ranking_.emplace(timeOrInfinity(row), candidate);
    outcome_.insight.add(row, outcome_.triedCount);
    if (ranking_.begin()->second == candidate) {
        best_ = row;
    }
}

void Tuner::recordFinalist(const CandidateRow& finalist) {
    const auto& [candidate, row] = finalist;
    outcome_.addFinalist(row);
    if (row.tuning == TuningRole::Winner) {
        // The parameters whose winning value is at an end of their list, so that a faster one may lie beyond.
        outcome_.edges = space_.parametersAtEdge(candidate);
    }
    if (candidate == space_.untunedCandidate() && isMeasured(row.status)) {
        outcome_.standard = row;
    }
}

bool Tuner::isTimeUp() const {
    return budget_.time && outcome_.triedCount > 0 && elapsed() >= *budget_.time;
}

bool Tuner::hasChosenEnough() const {
    // If the budget covers all viable candidates, the search runs to its end, so that the refused ones get
    // their rows too.
    if (!budget_.candidates || *budget_.candidates >= outcome_.viableCount) {
        return false;
    }
    std::size_t chosen = outcome_.triedCount;
    for (const auto& [machine, queue] : queues_) {
        chosen += static_cast<std::size_t>(std::ranges::count_if(queue, &Choice::isViable));
    }
    return chosen >= *budget_.candidates;
}

void Tuner::fillQueue(std::deque<Choice>& queue, std::size_t length) {
    // The candidate whose outputs serve as the answer goes before all others.
    if (!hasFilledAnyQueue_ && answerCandidate_ && !recorded_.contains(*answerCandidate_)) {
        queue.push_back(
            {.candidate = *answerCandidate_, .isViable = true, .job = space_.jobOf(*answerCandidate_)});
    }
    hasFilledAnyQueue_ = true;
    while (queue.size() < length && !hasChosenEnough() && !isTimeUp()) {
        if (!abandoned_.empty()) {
            queue.push_back(std::move(abandoned_.front()));
            abandoned_.pop_front();
            continue;
        }
        const std::optional<std::size_t> candidate = search_->next();
        if (!candidate) {
            return;
        }
        // Skip a candidate that was recalled from an interrupted run, or that was queued above as the answer.
        if (!recorded_.contains(*candidate) && candidate != answerCandidate_) {
            queue.push_back({*candidate, space_.isViable(*candidate), space_.jobOf(*candidate)});
        }
    }
}

std::optional<Job> Tuner::nextCandidate(const Route& machine) {
    if (isSearchOver()) {
        return std::nullopt;
    }
    std::deque<Choice>& queue = queues_[machine];
    fillQueue(queue, /*length=*/1);
    if (queue.empty() || isTimeUp()) {
        queues_.erase(machine);
        isOutOfCandidates_ = true;
        return std::nullopt;
    }
    // The search saves time in two ways: the data stays on the device, where outputs are compared, and a
    // hopeless candidate stops early. The confirmation does neither, so every winner's output has been
    // compared on the host.
    Method& method = queue.front().job.method;
    method.leavesDataOnDevice = space_.traits().leavesDataOnDevice && !method.copyBack;
    if (!isExhaustive_ && !ranking_.empty()) {
        method.hopelessAboveUs = hopelessFactor * ranking_.begin()->first;
    }
    return withCommonAnswer(queue.front().job);
}

std::vector<Job> Tuner::upcoming(const Route& machine) {
    const auto found = queues_.find(machine);
    if (found == queues_.end()) {
        return {};
    }
    std::deque<Choice>& queue = found->second;
    fillQueue(queue, /*length=*/1 + search_->lookahead());
    std::vector<Job> jobs;
    // The first in the queue is the running candidate.
    for (std::size_t position = 1; position < queue.size(); ++position) {
        jobs.push_back(queue[position].job);
    }
    return jobs;
}

std::size_t Tuner::lookahead() const {
    if (confirmation_) {
        return 0;
    }
    // A builder takes as long to start as a few builds do, so it is worth starting only if it will get
    // several.
    constexpr std::size_t fewestBuildsPerBuilder = 4;
    const std::size_t left = std::min(search_->queued(), budget_.candidates.value_or(maxJobs));
    return std::min(search_->lookahead(), left / fewestBuildsPerBuilder);
}

void Tuner::abandon(const Route& machine) {
    if (const auto found = queues_.find(machine); found != queues_.end()) {
        for (Choice& choice : found->second) {
            abandoned_.push_back(std::move(choice));
        }
        queues_.erase(found);
    } else if (machine == confirmingMachine_ && !isDone()) {
        confirmation_.reset(); // The next machine to ask starts the confirmation again.
    }
}

std::vector<std::size_t> Tuner::leaders(std::size_t count) const {
    std::vector<std::size_t> candidates;
    for (const auto& [microseconds, candidate] : ranking_) {
        if (candidates.size() == count) {
            break;
        }
        candidates.push_back(candidate);
    }
    return candidates;
}

bool Tuner::isSettledByRecalledFinalists(std::span<const std::size_t> untried) const {
    const auto wasFinalist = [&](std::size_t candidate) {
        return std::ranges::count(recalledFinalists_, candidate, &CandidateRow::candidate) > 0;
    };
    if (ranking_.empty() || !wasFinalist(ranking_.begin()->second)) {
        return false;
    }
    const bool wasFinished = recalledFinalists_.back().row.tuning == TuningRole::Winner;
    return wasFinished && std::ranges::all_of(untried, wasFinalist);
}

std::vector<std::size_t> Tuner::measuredFinalists() const {
    const std::optional<std::size_t> untuned = space_.untunedCandidate();
    std::vector<std::size_t> finalists;
    for (const auto& [microseconds, candidate] : ranking_) {
        const bool isNearBest = microseconds <= Confirmation::nearBestFactor * ranking_.begin()->first;
        // The untuned choice is always timed again, so that the gain over it is measured fairly.
        if ((isNearBest && finalists.size() < mostFinalists) || candidate == untuned) {
            finalists.push_back(candidate);
        }
    }
    // Among equally fast finalists the first wins, so put the untuned choice first and then go by number.
    std::ranges::sort(finalists, {},
                      [&](std::size_t candidate) { return std::pair(candidate != untuned, candidate); });
    return finalists;
}

void Tuner::beginConfirmation(std::span<const std::size_t> suggested) {
    // The suggested candidates and an interrupted run's winners become extra finalists, unless the search has
    // tried them. In that case their times decide, as for any other candidate.
    std::set<std::size_t> wanted = formerWinners_;
    wanted.insert(suggested.begin(), suggested.end());
    std::vector<std::size_t> untried;
    for (const std::size_t candidate : wanted) {
        if (!recorded_.contains(candidate) && space_.isViable(candidate)) {
            untried.push_back(candidate);
        }
    }
    if (isSettledByRecalledFinalists(untried)) {
        for (const CandidateRow& finalist : recalledFinalists_) {
            recordFinalist(finalist);
        }
        confirmation_ = Confirmation(/*measured=*/{}, /*untried=*/{}); // It is over at once.
    } else {
        confirmation_ = Confirmation(measuredFinalists(), untried);
    }
}

std::optional<Job> Tuner::nextFinalist(const Route& machine, std::span<const std::size_t> suggested) {
    if (!confirmation_) {
        confirmingMachine_ = machine;
        beginConfirmation(suggested);
    }
    if (!confirmation_ || machine != confirmingMachine_) {
        return std::nullopt;
    }
    const std::optional<std::size_t> candidate = confirmation_->next();
    if (!candidate) {
        return std::nullopt;
    }
    Job job = withCommonAnswer(space_.jobOf(*candidate));
    // Further validated runs usually follow the timing. A candidate that passed those in the search skips
    // them.
    job.method.skipsRunsAfterTiming = passed_.contains(*candidate);
    return job;
}

std::vector<Result> Tuner::digest(const Route& machine, Result row) {
    if (confirmation_) {
        return digestFinalist(*confirmation_, std::move(row));
    }
    return {digestCandidate(machine, std::move(row))};
}

Result Tuner::digestCandidate(const Route& machine, Result row) {
    std::deque<Choice>& queue = queues_.at(machine);
    const Choice choice = std::move(queue.front());
    queue.pop_front();
    recordCandidate({choice.candidate, row}, choice.isViable);
    if (row.status == Status::Passed) {
        passed_.insert(choice.candidate);
    }
    const bool isFastest = !ranking_.empty() && ranking_.begin()->second == choice.candidate;
    if (outcome_.triedCount > mostRowsWithBuilds && !isFastest) {
        row.build.reset();
    }
    const auto hopelessUs = choice.job.method.hopelessAboveUs;
    // Even its fastest sample was above the limit at which the worker stops sampling early.
    const bool wasDropped = hopelessUs && row.minUs > hopelessUs;
    row.tuning = wasDropped ? TuningRole::Dropped : TuningRole::Candidate;
    return row;
}

std::vector<Result> Tuner::digestFinalist(Confirmation& confirmation, Result row) {
    confirmation.record(std::move(row));
    if (confirmation.next()) {
        return {};
    }
    std::vector<Result> rows;
    for (CandidateRow& finalist : confirmation.verdict()) {
        if (finalist.row.tuning == TuningRole::Winner) {
            for (const std::string& note : space_.notesOnWinner(finalist.candidate)) {
                finalist.row.addNote(note);
            }
        }
        recordFinalist(finalist);
        rows.push_back(finalist.row);
    }
    return rows;
}

std::size_t Tuner::candidatesLeft() const {
    const std::size_t tried = outcome_.triedCount;
    const std::size_t most = budget_.candidates.value_or(maxJobs);
    const std::size_t left = std::min(search_->queued(), most - std::min(most, tried));
    if (budget_.time) {
        // Estimate how many candidates fit into the time that is left, at this run's pace so far.
        const std::size_t begunInThisRun = tried - recalledCount_ + 1; // The 1 is the running candidate.
        const double timeLeftPerTimeSpent = (*budget_.time / elapsed()) - 1;
        const double atThisPace = real(begunInThisRun) * timeLeftPerTimeSpent;
        return static_cast<std::size_t>(std::clamp(atThisPace, 0.0, real(left)));
    }
    return left;
}

std::size_t Tuner::remainingJobs() const {
    if (isDone()) {
        return 0;
    }
    if (confirmation_) {
        return confirmation_->remainingJobs() - 1; // The first of those is running.
    }
    const std::size_t confirmationJobs = mostFinalists * Confirmation::rounds;
    if (isSearchOver()) {
        return confirmationJobs;
    }
    return candidatesLeft() + confirmationJobs;
}

std::optional<Tuner::Seconds> Tuner::timeLeft() const {
    if (budget_.time) {
        return *budget_.time - elapsed();
    }
    const std::size_t triedInThisRun = outcome_.triedCount - recalledCount_;
    if (space_.traits().hasKnownLength && triedInThisRun > 0) {
        return elapsed() * real(candidatesLeft()) / real(triedInThisRun);
    }
    return std::nullopt;
}

std::string Tuner::progress() const {
    std::vector<std::string> parts;
    if (best_) {
        parts.push_back("best " + formatTime(timeOrInfinity(*best_)));
    }
    if (confirmation_) {
        parts.emplace_back("timing the best again");
    } else if (const std::optional<Seconds> left = timeLeft()) {
        const auto seconds = std::llround(std::max(left->count(), 0.0));
        parts.push_back(fmt::format("{}:{:02} left", seconds / 60, seconds % 60));
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

TuningOutcome Tuner::outcome() const {
    TuningOutcome outcome = outcome_;
    if (!isDone()) {
        outcome.isUnfinished = true;
        outcome.bestSoFar = best_;
    }
    return outcome;
}

} // namespace kernelscope
