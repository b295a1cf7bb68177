#include "search/tuner.hpp"

#include "base/limits.hpp"
#include "paired/shared_answer.hpp"

#include <cmath>

namespace kernelscope {
namespace {

constexpr double hopelessFactor = 1.5;
constexpr std::size_t mostFinalists = 4;
/// A source and its PTX can take 200 KiB, and a search can try ten candidates in a second.
constexpr std::size_t mostKeptBuilds = 500;

std::vector<std::string> edgesOf(const SearchSpace& space, std::size_t winner) {
    std::vector<std::string> names;
    if (!space.ofJobFile) {
        return names;
    }
    const Job job = space.jobOf(winner);
    for (const JobAxis& parameter : space.ofJobFile->parameters()) {
        const std::string& best = job.user().point.parameters.at(parameter.name);
        const bool isFirst = best == parameter.values.front() && parseNumber(best) > 1;
        if (parameter.values.size() > 2 && parseNumber(best) &&
            (isFirst || best == parameter.values.back())) {
            names.push_back(parameter.name);
        }
    }
    return names;
}

bool lacksAnAnswer(const SearchSpace& space) {
    return space.ofJobFile && !space.ofJobFile->file().reference.isGiven() &&
           !space.ofJobFile->file().verify.isGiven() &&
           std::ranges::none_of(space.ofJobFile->file().buffers,
                                [](const JobBuffer& buffer) { return buffer.expect.isGiven(); });
}

/// A reference must follow a parameter that shapes its buffers. That may be a way to solve the problem, as
/// with partial sums, so such candidates are still ranked.
void nameParametersThatMoveTheAnswer(const SearchSpace& space, std::size_t winner, Result& row) {
    if (!space.ofJobFile) {
        return;
    }
    const JobFile& file = space.ofJobFile->file();
    const auto reference = space.jobOf(winner).user().reference;
    for (const JobAxis& parameter : file.parameters) {
        const bool movesReferenceKernel = reference && file.shapesABuffer(parameter.name) &&
                                          std::ranges::count(reference->usedParameters, parameter.name) > 0;
        if (parameter.values.size() > 1 &&
            (file.shapesABuffer(parameter.name, false) || movesReferenceKernel)) {
            row.addNote(fmt::format("{} shapes a buffer, so it may change the answer: each of its values was "
                                    "validated by itself",
                                    parameter.name));
        }
    }
}

std::string problemOf(const SearchSpace& space) {
    const Result row = Result::of(space.job, space.device);
    const std::string sizes = formatParameters(row.otherSizes());
    return fmt::format("{} {} {} on {}", row.caseName, nameOf(row.type),
                       sizes.empty() ? formatCount(row.size) : formatParameters(row.sizes),
                       space.device.label());
}

} // namespace

Tuner::Tuner(const SearchSpace& space, const SearchRules& rules)
    : space_(space), isExhaustive_(rules.isExhaustive), budget_(budgetFor(space, rules)),
      search_(searchOf(space, rules)),
      outcome_{.problem = problemOf(space),
               .viableCount = space.viableCount(),
               .isCountExact = !space.ofJobFile || space.ofJobFile->isCountExact()} {
    if (lacksAnAnswer(space)) {
        opener_ = space.ofJobFile->firstCandidate();
    }
    if (opener_) {
        baseline_ = space.jobOf(*opener_).user(); // Other machines need it before it has run.
    }
}

Job Tuner::withOneAnswer(Job job) const {
    if (!baseline_ || job.user().identity == baseline_->identity) {
        return job;
    }
    if (auto compared = withAnswerOf(job.user(), *baseline_)) {
        job.workload = std::move(*compared);
    }
    return job;
}

void Tuner::recall(const CandidateRow& entry) {
    const auto role = entry.row.tuning;
    if (role != TuningRole::Candidate && role != TuningRole::Dropped) {
        // The winner is the last row of a final.
        if (!recalledFinal_.empty() && recalledFinal_.back().row.tuning == TuningRole::Winner) {
            recalledFinal_.clear();
        }
        recalledFinal_.push_back(entry);
        if (role == TuningRole::Winner) {
            formerWinners_.insert(entry.candidate);
        }
    } else if (!noted_.contains(entry.candidate) && !(isExhaustive_ && role == TuningRole::Dropped)) {
        note(entry, space_.isViable(entry.candidate));
        recalledCount_ = outcome_.triedCount;
    }
}

void Tuner::note(const CandidateRow& entry, bool isViable) {
    const auto& [candidate, row] = entry;
    noted_.insert(candidate);
    search_->record(candidate, timeOrInfinity(row));
    outcome_.triedCount += isViable ? 1 : 0;
    // The final of an earlier run did not know this candidate.
    recalledFinal_.clear();
    if (candidate == opener_ && !isMeasured(row.status)) {
        baseline_.reset();
    }
    if (isMeasured(row.status)) {
        if (!baseline_ && lacksAnAnswer(space_)) {
            baseline_ = space_.jobOf(candidate).user();
        }
        ranking_.emplace(timeOrInfinity(row), candidate);
        outcome_.insight.add(row, outcome_.triedCount);
        best_ = ranking_.begin()->second == candidate ? row : best_;
    }
}

void Tuner::noteFinalist(const CandidateRow& entry) {
    const auto& [candidate, row] = entry;
    outcome_.addFinalist(row);
    if (row.tuning == TuningRole::Winner) {
        outcome_.edges = edgesOf(space_, candidate);
    }
    if (candidate == space_.standard && isMeasured(row.status)) {
        outcome_.standard = row;
    }
}

bool Tuner::isTimeUp() const {
    return budget_.time && outcome_.triedCount > 0 && elapsed() >= *budget_.time;
}

bool Tuner::hasChosenEnough() const {
    std::size_t chosen = outcome_.triedCount;
    for (const auto& [machine, lane] : lanes_) {
        chosen += static_cast<std::size_t>(std::ranges::count_if(lane, &Choice::isViable));
    }
    // Where the budget covers all viable candidates, the refused ones still get their rows.
    return budget_.candidates && chosen >= *budget_.candidates && *budget_.candidates < outcome_.viableCount;
}

void Tuner::fillLane(std::deque<Choice>& lane, std::size_t length) {
    if (!std::exchange(hasOpened_, true) && opener_ && !noted_.contains(*opener_)) {
        lane.push_back({*opener_, true, space_.jobOf(*opener_)});
    }
    while (lane.size() < length && !hasChosenEnough() && !isTimeUp()) {
        if (!abandoned_.empty()) {
            lane.push_back(std::move(abandoned_.front()));
            abandoned_.pop_front();
        } else if (const auto candidate = search_->next(); !candidate) {
            return;
        } else if (!noted_.contains(*candidate) && candidate != opener_) {
            lane.push_back({*candidate, space_.isViable(*candidate), space_.jobOf(*candidate)});
        }
    }
}

std::optional<Job> Tuner::nextCandidate(const Route& machine) {
    if (isSearchOver()) {
        return std::nullopt;
    }
    std::deque<Choice>& lane = lanes_[machine];
    fillLane(lane, 1);
    if (lane.empty() || isTimeUp()) {
        lanes_.erase(machine);
        hasRunDry_ = true;
        return std::nullopt;
    }
    // The final does without both short cuts, so the host itself has compared every winner's output.
    Method& method = lane.front().job.method;
    method.keepsDataOnDevice = space_.ofJobFile && !method.copyBack;
    if (!isExhaustive_ && !ranking_.empty()) {
        method.hopelessAboveUs = hopelessFactor * ranking_.begin()->first;
    }
    return withOneAnswer(lane.front().job);
}

std::vector<Job> Tuner::upcoming(const Route& machine) {
    std::vector<Job> jobs;
    if (const auto lane = lanes_.find(machine); lane != lanes_.end()) {
        fillLane(lane->second, 1 + search_->foresight());
        std::ranges::transform(std::next(lane->second.begin()), lane->second.end(), std::back_inserter(jobs),
                               &Choice::job);
    }
    return jobs;
}

// A builder takes as long to start as a few builds do.
std::size_t Tuner::foresight() const {
    const std::size_t left = std::min(search_->queued(), budget_.candidates.value_or(maxJobs));
    return final_ ? 0 : std::min(search_->foresight(), left / 4);
}

void Tuner::abandon(const Route& machine) {
    if (auto lane = lanes_.extract(machine)) {
        std::ranges::move(lane.mapped(), std::back_inserter(abandoned_));
    } else if (machine == finalsMachine_ && !isDone()) {
        final_.reset();
    }
}

std::vector<std::size_t> Tuner::leaders(std::size_t count) const {
    std::vector<std::size_t> candidates;
    for (auto each = ranking_.begin(); each != ranking_.end() && candidates.size() < count; ++each) {
        candidates.push_back(each->second);
    }
    return candidates;
}

bool Tuner::isSettledByRecalledFinal(std::span<const std::size_t> guests) const {
    const auto tookPart = [&](std::size_t candidate) {
        return std::ranges::count(recalledFinal_, candidate, &CandidateRow::candidate) > 0;
    };
    return !ranking_.empty() && tookPart(ranking_.begin()->second) && std::ranges::all_of(guests, tookPart) &&
           recalledFinal_.back().row.tuning == TuningRole::Winner;
}

void Tuner::beginFinal(std::span<const std::size_t> offered) {
    std::set<std::size_t> invited = formerWinners_;
    invited.insert(offered.begin(), offered.end());
    std::vector<std::size_t> guests;
    std::ranges::copy_if(invited, std::back_inserter(guests), [&](std::size_t candidate) {
        return !noted_.contains(candidate) && space_.isViable(candidate);
    });
    if (isSettledByRecalledFinal(guests)) {
        std::ranges::for_each(recalledFinal_, [this](const CandidateRow& entry) { noteFinalist(entry); });
        final_ = Confirmation({}, {});
        return;
    }
    std::vector<std::size_t> chosen;
    for (const auto& [microseconds, candidate] : ranking_) {
        // The untuned `auto` choice always joins the final, so that the gain over it is measured fairly.
        if ((chosen.size() < mostFinalists &&
             microseconds <= Confirmation::nearBestFactor * ranking_.begin()->first) ||
            candidate == space_.standard) {
            chosen.push_back(candidate);
        }
    }
    std::ranges::sort(chosen, {}, [&](std::size_t candidate) {
        return std::pair(candidate != space_.standard, candidate);
    });
    final_.emplace(chosen, guests);
}

std::optional<Job> Tuner::nextOfFinal(const Route& machine, std::span<const std::size_t> guests) {
    if (!final_) {
        finalsMachine_ = machine;
        beginFinal(guests);
    }
    const auto candidate = final_ && machine == finalsMachine_ ? final_->next() : std::nullopt;
    if (!candidate) {
        return std::nullopt;
    }
    Job job = withOneAnswer(space_.jobOf(*candidate));
    job.method.skipsRunsAfterTiming = passed_.contains(*candidate);
    return job;
}

std::vector<Result> Tuner::digest(const Route& machine, Result row) {
    if (final_) {
        final_->record(std::move(row));
        std::vector<Result> rows;
        for (CandidateRow& entry : final_->next() ? std::vector<CandidateRow>() : final_->verdict()) {
            if (entry.row.tuning == TuningRole::Winner) {
                nameParametersThatMoveTheAnswer(space_, entry.candidate, entry.row);
            }
            noteFinalist(entry);
            rows.push_back(entry.row);
        }
        return rows;
    }
    std::deque<Choice>& lane = lanes_.at(machine);
    const Choice choice = std::move(lane.front());
    lane.pop_front();
    note({choice.candidate, row}, choice.isViable);
    if (row.status == Status::Passed) {
        passed_.insert(choice.candidate);
    }
    if (outcome_.triedCount > mostKeptBuilds &&
        (ranking_.empty() || ranking_.begin()->second != choice.candidate)) {
        row.build.reset();
    }
    const auto hopelessUs = choice.job.method.hopelessAboveUs;
    row.tuning = hopelessUs && row.minUs > hopelessUs ? TuningRole::Dropped : TuningRole::Candidate;
    return {std::move(row)};
}

std::size_t Tuner::candidatesLeft() const {
    const std::size_t tried = outcome_.triedCount;
    const std::size_t most = budget_.candidates.value_or(maxJobs);
    const std::size_t left = std::min(search_->queued(), most - std::min(most, tried));
    if (budget_.time) {
        const double atThisPace = real(tried - recalledCount_ + 1) * ((*budget_.time / elapsed()) - 1);
        return static_cast<std::size_t>(std::clamp(atThisPace, 0.0, real(left)));
    }
    return left;
}

std::size_t Tuner::remainingJobs() const {
    if (final_) {
        return final_->remainingJobs() - (isDone() ? 0 : 1);
    }
    return (isSearchOver() ? 0 : candidatesLeft()) + (mostFinalists * Confirmation::rounds);
}

std::string Tuner::progress() const {
    std::vector<std::string> parts;
    if (best_) {
        parts.push_back("best " + formatTime(timeOrInfinity(*best_)));
    }
    const std::size_t tried = outcome_.triedCount - recalledCount_;
    if (final_) {
        parts.emplace_back("the final");
    } else if (budget_.time || (space_.ofJobFile && tried > 0)) {
        const Seconds left =
            budget_.time ? *budget_.time - elapsed() : elapsed() * real(candidatesLeft()) / real(tried);
        const auto seconds = std::llround(std::max(left.count(), 0.0));
        parts.push_back(fmt::format("{}:{:02} left", seconds / 60, seconds % 60));
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

TuningOutcome Tuner::outcome() const {
    TuningOutcome outcome = outcome_;
    outcome.isUnfinished = !isDone();
    outcome.bestSoFar = isDone() ? std::nullopt : best_;
    return outcome;
}

} // namespace kernelscope
