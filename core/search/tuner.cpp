#include "search/tuner.hpp"

#include "base/limits.hpp"

#include <cmath>

namespace kernelscope {
namespace {

constexpr double hopelessFactor = 1.5;
constexpr std::size_t mostFinalists = 4;
constexpr double finalistFactor = 1.1;
constexpr std::size_t rounds = 5;
/// Within this factor the order is noise, so the first finalist wins. That keeps the winner repeatable.
constexpr double deadHeatFactor = 1.005;
constexpr double tieFactor = 1.01;

double medianOf(const Result& row) {
    return isMeasured(row.status) ? row.medianUs.value_or(0) : std::numeric_limits<double>::infinity();
}

/// Merges the samples of all rounds into one row. If a round failed, returns that round's row.
Result pooled(const std::vector<Result>& rows) {
    if (const auto failed = std::ranges::find_if(rows, [](const Result& row) { return !row.timing; });
        failed != rows.end()) {
        return *failed;
    }
    std::vector<Result> byTime = rows;
    std::ranges::sort(byTime, {}, medianOf);
    Result row = byTime[byTime.size() / 2];
    Timing timing{{}, row.timing->launches};
    for (const Result& round : rows) {
        std::ranges::copy(round.timing->samplesUs, std::back_inserter(timing.samplesUs));
    }
    const auto copyRate = row.copyRate();
    row.setTiming(std::move(timing), row.bytes);
    row.percentOfCopy = copyRate && row.gbPerS ? std::optional(100 * *row.gbPerS / *copyRate) : std::nullopt;
    row.timestamp = rows.back().timestamp;
    return row;
}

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
               .isCountExact = !space.ofJobFile || space.ofJobFile->isCountExact()} {}

void Tuner::recall(std::size_t candidate, const Result& row) {
    if (row.tuning != TuningRole::Candidate && row.tuning != TuningRole::Dropped) {
        // The winner is the last row of a final.
        if (!recalledFinal_.empty() && recalledFinal_.back().second.tuning == TuningRole::Winner) {
            recalledFinal_.clear();
        }
        recalledFinal_.emplace_back(candidate, row);
    } else if (!noted_.contains(candidate) && !(isExhaustive_ && row.tuning == TuningRole::Dropped)) {
        note(candidate, row);
        recalledCount_ = outcome_.triedCount;
    }
}

bool Tuner::adoptRecalledFinal() {
    const bool hadTheBest =
        !ranking_.empty() && std::ranges::any_of(recalledFinal_, [&](const auto& finalist) {
            return finalist.first == ranking_.begin()->second;
        });
    if (!hadTheBest || recalledFinal_.back().second.tuning != TuningRole::Winner) {
        return false;
    }
    for (const auto& [candidate, row] : recalledFinal_) {
        noteFinalist(candidate, row);
    }
    return true;
}

void Tuner::noteFinalist(std::size_t candidate, const Result& row) {
    if (row.tuning == TuningRole::Winner) {
        outcome_.winner = row;
        outcome_.edges = edgesOf(space_, candidate);
    } else if (row.tuning == TuningRole::Tied) {
        outcome_.tied.push_back(row);
    }
    if (candidate == space_.standard && isMeasured(row.status)) {
        outcome_.standard = row;
    }
}

void Tuner::note(std::size_t candidate, const Result& row) {
    noted_.insert(candidate);
    search_->record(candidate, medianOf(row));
    const bool wasBuilt = space_.ofJobFile
                              ? space_.ofJobFile->domain().canRun(candidate)
                              : space_.candidates[candidate].standing == SearchSpace::Standing::Viable;
    outcome_.triedCount += wasBuilt ? 1 : 0;
    // The final of an earlier run did not know this candidate.
    recalledFinal_.clear();
    if (isMeasured(row.status)) {
        ranking_.emplace(medianOf(row), candidate);
        outcome_.insight.add(row, outcome_.triedCount);
        best_ = ranking_.begin()->second == candidate ? row : best_;
    }
}

bool Tuner::isBudgetSpent() const {
    // Where the budget covers all viable candidates, the refused ones still get their rows.
    const bool hasTriedEnough = budget_.candidates && outcome_.triedCount >= *budget_.candidates &&
                                *budget_.candidates < outcome_.viableCount;
    return hasTriedEnough || (budget_.time && outcome_.triedCount > 0 && elapsed() >= *budget_.time);
}

std::size_t Tuner::candidatesLeft() const {
    const std::size_t tried = outcome_.triedCount;
    if (budget_.time) {
        const double atThisPace = real(tried - recalledCount_ + 1) * ((*budget_.time / elapsed()) - 1);
        return static_cast<std::size_t>(
            std::clamp(atThisPace, 0.0, real(std::min(search_->queued(), maxJobs))));
    }
    const std::size_t most = budget_.candidates.value_or(maxJobs);
    return std::min(search_->queued(), most - std::min(most, tried));
}

std::size_t Tuner::remainingJobs() const {
    return isInFinal_ ? turns_.size() : candidatesLeft() + (mostFinalists * rounds);
}

std::string Tuner::progress() const {
    std::vector<std::string> parts;
    if (best_) {
        parts.push_back("best " + formatTime(medianOf(*best_)));
    }
    const std::size_t tried = outcome_.triedCount - recalledCount_;
    if (isInFinal_) {
        parts.emplace_back("the final");
    } else if (budget_.time || (space_.ofJobFile && tried > 0)) {
        const Seconds left =
            budget_.time ? *budget_.time - elapsed() : elapsed() * real(candidatesLeft()) / real(tried);
        const auto seconds = std::llround(std::max(left.count(), 0.0));
        parts.push_back(fmt::format("{}:{:02} left", seconds / 60, seconds % 60));
    }
    return fmt::to_string(fmt::join(parts, ", "));
}

TuningOutcome Tuner::outcomeSoFar() const {
    TuningOutcome outcome = outcome_;
    outcome.bestSoFar = best_;
    return outcome;
}

std::optional<std::size_t> Tuner::nextCandidate() {
    if (isInFinal_ || isBudgetSpent()) {
        return std::nullopt;
    }
    auto candidate = search_->next();
    while (candidate && noted_.contains(*candidate)) {
        candidate = search_->next();
    }
    return candidate;
}

std::optional<Job> Tuner::next() {
    if (const auto candidate = nextCandidate()) {
        job_ = space_.jobOf(candidate_ = *candidate);
        if (!isExhaustive_ && !ranking_.empty()) {
            job_.method.hopelessAboveUs = hopelessFactor * ranking_.begin()->first;
        }
        return job_;
    }
    if (!std::exchange(isInFinal_, true) && !adoptRecalledFinal()) {
        chooseFinalists();
    }
    if (turns_.empty()) {
        return std::nullopt;
    }
    candidate_ = turns_.front();
    turns_.pop_front();
    return space_.jobOf(finalists_[candidate_].candidate);
}

void Tuner::chooseFinalists() {
    std::set<std::size_t> chosen;
    for (const auto& [microseconds, candidate] : ranking_) {
        const bool isClose =
            chosen.size() < mostFinalists && microseconds <= finalistFactor * ranking_.begin()->first;
        // The untuned `auto` choice always joins the final, so that the gain over it is measured fairly.
        if (isClose || candidate == space_.standard) {
            chosen.insert(candidate);
        }
    }
    for (const std::size_t candidate : chosen) {
        finalists_.insert(candidate == space_.standard ? finalists_.begin() : finalists_.end(),
                          {candidate, {}});
    }
    for (std::size_t turn = 0; turn < rounds * finalists_.size(); ++turn) {
        turns_.push_back(turn % finalists_.size());
    }
}

std::vector<Result> Tuner::digest(Result row) {
    if (isInFinal_) {
        if (!isMeasured(row.status)) {
            std::erase(turns_, candidate_);
        }
        finalists_[candidate_].rounds.push_back(std::move(row));
        return turns_.empty() ? judgeFinal() : std::vector<Result>();
    }
    if (row.status != Status::Cancelled) {
        note(candidate_, row);
    }
    const bool wasDropped = job_.method.hopelessAboveUs && row.minUs > job_.method.hopelessAboveUs;
    row.tuning = wasDropped ? TuningRole::Dropped : TuningRole::Candidate;
    return {std::move(row)};
}

std::vector<Result> Tuner::judgeFinal() {
    std::vector<Result> rows;
    for (const Finalist& finalist : finalists_) {
        rows.push_back(pooled(finalist.rounds));
        rows.back().tuning = TuningRole::Finalist;
    }
    const double fastestUs = medianOf(std::ranges::min(rows, {}, medianOf));
    const auto winner = std::ranges::find_if(rows, [&](const Result& row) {
        return isMeasured(row.status) && medianOf(row) <= deadHeatFactor * fastestUs;
    });
    if (winner == rows.end()) {
        return rows;
    }
    const Finalist& best = finalists_[static_cast<std::size_t>(winner - rows.begin())];
    const double winnersWorstUs = medianOf(std::ranges::max(best.rounds, {}, medianOf));
    winner->tuning = TuningRole::Winner;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        Result& row = rows[index];
        const double bestRoundUs = medianOf(std::ranges::min(finalists_[index].rounds, {}, medianOf));
        if (&row != &*winner && isMeasured(row.status) &&
            (medianOf(row) <= tieFactor * medianOf(*winner) || bestRoundUs <= winnersWorstUs)) {
            row.tuning = TuningRole::Tied;
        }
        noteFinalist(finalists_[index].candidate, row);
    }
    // Put the winner last, where it is easy to find in the table or file.
    std::rotate(winner, std::next(winner), rows.end());
    return rows;
}

} // namespace kernelscope
