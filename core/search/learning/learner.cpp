#include "search/learning/learner.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

namespace kernelscope {
namespace {

/// The model's cost grows with the cube of its points. With more measurements than this, each fit uses only
/// the fastest ones and a sample of the rest.
constexpr std::size_t mostPoints = 256;
/// The neighbours of this many of the fastest candidates are shortlisted.
constexpr std::size_t leaderCount = 5;
/// On an axis with more than twice this many levels, only this many nearby levels and this many random ones
/// count as neighbours. On a shorter axis, all levels do.
constexpr std::size_t nearLevels = 16;
constexpr std::size_t shortlistedMutations = 300;
constexpr std::size_t shortlistedAtRandom = 150;
constexpr std::size_t drawsBeforeGivingUp = 20'000;
/// A quarter of the budget goes to random candidates before the model chooses, within these bounds.
constexpr std::size_t fewestInitial = 6;
constexpr std::size_t mostInitial = 16;

/// By how much a score with this normal distribution is expected to exceed `best`. A score below `best`
/// counts as an improvement of 0. The result is high if the prediction is good, or very uncertain.
double expectedImprovement(const GaussianProcess::Prediction& prediction, double best) {
    const double z = (prediction.mean - best) / prediction.deviation;
    // The standard normal distribution's cumulative probability and density at z.
    const double probability = std::erfc(-z / std::numbers::sqrt2) / 2;
    const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
    return prediction.deviation * ((z * probability) + density);
}

/// Turns times into scores with a mean of 0, where higher is faster. Scores go by rank, so that a candidate
/// that is 100 times too slow does not flatten the differences among the fast ones. Squaring spreads the best
/// ranks further. A failure gets the lowest score.
GaussianProcess::Vector scoresOf(const std::vector<double>& times) {
    std::vector<double> sorted = times;
    std::ranges::sort(sorted);
    GaussianProcess::Vector scores;
    for (const double time : times) {
        float shareNotFaster = 0;
        if (std::isfinite(time)) {
            const auto notFaster = static_cast<float>(sorted.end() - std::ranges::lower_bound(sorted, time));
            shareNotFaster = notFaster / static_cast<float>(times.size());
        }
        scores.push_back(shareNotFaster * shareNotFaster);
    }
    const float mean = std::reduce(scores.begin(), scores.end()) / static_cast<float>(scores.size());
    for (float& score : scores) {
        score -= mean;
    }
    return scores;
}

} // namespace

Learner::Learner(Domain domain, std::size_t budget, std::uint64_t seed)
    : domain_(std::move(domain)), features_(domain_), model_(features_.priorWeights()), random_(seed),
      initialCount_(std::clamp<std::size_t>(budget / 4, fewestInitial, mostInitial)) {}

void Learner::record(std::size_t candidate, double time) {
    const Measurement measurement{time, candidate};
    taken_.insert(candidate);
    pending_.erase(candidate);
    measured_.insert(std::ranges::upper_bound(measured_, measurement), measurement);
    unmodelled_.push_back(measurement);
}

std::optional<std::size_t> Learner::next() {
    // The model takes over once the initial random candidates have been chosen. Up to half of them may still
    // be waiting for their times, but the fastest so far must have a finite time, which means that it passed.
    const std::size_t initialSoFar = measured_.size() + std::min(pending_.size(), initialCount_ / 2);
    const bool canUseModel = initialSoFar >= initialCount_ && std::isfinite(measured_.front().time);
    std::optional<std::size_t> candidate;
    if (canUseModel) {
        candidate = bestByAcquisition();
    }
    if (!candidate) {
        candidate = randomCandidate();
    }
    if (candidate) {
        pending_.insert(*candidate);
    }
    return candidate;
}

bool Learner::take(std::size_t candidate) {
    const bool isNew = taken_.insert(candidate).second;
    return isNew && domain_.canRun(candidate);
}

std::optional<std::size_t> Learner::randomCandidate() {
    for (std::size_t draw = 0; draw < drawsBeforeGivingUp; ++draw) {
        const std::size_t candidate = domain_.candidateAt(domain_.draw(random_));
        if (take(candidate)) {
            return candidate;
        }
    }
    return std::nullopt;
}

void Learner::rankByAcquisition() {
    const double bestScore = updateModel();
    // The times of the pending candidates will be known soon, so there is less to learn from others like
    // them. They are added without a score, which only lowers the deviation of predictions near them.
    for (const std::size_t candidate : pending_) {
        model_.add(features_.of(domain_.levelsOf(candidate)));
    }
    ranking_.clear();
    for (const std::size_t candidate : shortlist()) {
        const auto prediction = model_.predict(features_.of(domain_.levelsOf(candidate)));
        ranking_.emplace_back(expectedImprovement(prediction, bestScore), candidate);
    }
    model_.truncate(modelledTimes_.size()); // Removes the pending candidates from the model again.
    std::ranges::sort(ranking_);

    choicesLeft_ = 1;
    if (measured_.size() > mostPoints) {
        // Late in a long search one more measurement changes little, so a ranking serves several choices.
        constexpr std::size_t measurementsPerChoice = 64;
        constexpr std::size_t mostChoicesPerRanking = 8;
        choicesLeft_ = std::min<std::size_t>(measured_.size() / measurementsPerChoice, mostChoicesPerRanking);
    }
}

std::optional<std::size_t> Learner::bestByAcquisition() {
    if (choicesLeft_ == 0 || ranking_.empty()) {
        rankByAcquisition();
    }
    --choicesLeft_;
    while (!ranking_.empty()) {
        const std::size_t candidate = ranking_.back().second;
        ranking_.pop_back();
        if (take(candidate)) {
            return candidate;
        }
    }
    return std::nullopt;
}

void Learner::addIfNew(const Levels& levels, std::set<std::size_t>& list) const {
    const std::size_t candidate = domain_.candidateAt(levels);
    if (!taken_.contains(candidate) && domain_.allows(levels)) {
        list.insert(candidate);
    }
}

void Learner::addNeighbours(std::size_t candidate, std::set<std::size_t>& list) {
    for (std::size_t axis = 0; axis < domain_.axes.size(); ++axis) {
        Levels levels = domain_.levelsOf(candidate);
        const std::size_t count = domain_.axes[axis].size();
        const bool takesAll = count <= 2 * nearLevels;
        // The near levels start up to nearLevels / 2 below the candidate's own, and wrap around at the end of
        // the axis. On a short axis, the wrapping makes the steps visit every level.
        const std::size_t firstNear = levels[axis] - std::min(levels[axis], nearLevels / 2);
        for (std::size_t step = 0; step < std::min(count, 2 * nearLevels); ++step) {
            if (takesAll || step < nearLevels) {
                levels[axis] = (firstNear + step) % count;
            } else {
                levels[axis] = randomBelow(count);
            }
            addIfNew(levels, list);
        }
    }
}

Levels Learner::randomMutation() {
    // The rank is drawn below a limit that is itself random, which makes faster candidates more likely.
    const std::size_t limit = 1 + randomBelow(4 * leaderCount);
    const std::size_t rank = std::min(randomBelow(limit), measured_.size() - 1);
    Levels levels = domain_.levelsOf(measured_[rank].candidate);
    const std::size_t changes = 2 + randomBelow(2);
    for (std::size_t change = 0; change < changes; ++change) {
        const std::size_t axis = randomBelow(levels.size());
        levels[axis] = randomBelow(domain_.axes[axis].size());
    }
    return levels;
}

std::set<std::size_t> Learner::shortlist() {
    std::set<std::size_t> list;
    for (std::size_t rank = 0; rank < std::min(leaderCount, measured_.size()); ++rank) {
        addNeighbours(measured_[rank].candidate, list);
    }
    for (std::size_t count = 0; count < shortlistedMutations; ++count) {
        addIfNew(randomMutation(), list);
    }
    for (std::size_t count = 0; count < shortlistedAtRandom; ++count) {
        addIfNew(domain_.draw(random_), list);
    }
    return list;
}

double Learner::updateModel() {
    const bool isFitDue = measured_.size() >= nextFitAt_;
    if (isFitDue && measured_.size() > mostPoints) {
        // Start the model again, with half of its points from the fastest and half sampled from the rest.
        const auto rest = measured_.begin() + (mostPoints / 2);
        unmodelled_.assign(measured_.begin(), rest);
        std::sample(rest, measured_.end(), std::back_inserter(unmodelled_), mostPoints / 2, random_);
        model_.truncate(0);
        modelledTimes_.clear();
    }
    for (const Measurement& measurement : unmodelled_) {
        model_.add(features_.of(domain_.levelsOf(measurement.candidate)));
        modelledTimes_.push_back(measurement.time);
    }
    unmodelled_.clear();

    const GaussianProcess::Vector scores = scoresOf(modelledTimes_);
    model_.setScores(scores);
    if (isFitDue) {
        model_.fitHyperparameters();
        // Fitting is slow, so the next fit waits until there are about a fifth more measurements, and at
        // least 10.
        nextFitAt_ = measured_.size() + std::clamp<std::size_t>(measured_.size() / 5, 10, mostPoints / 2);
    }
    return static_cast<double>(std::ranges::max(scores));
}

} // namespace kernelscope
