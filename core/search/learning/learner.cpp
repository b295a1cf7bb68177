#include "search/learning/learner.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>
#include <utility>

namespace kernelscope {
namespace {

/// The model's cost grows with the cube of its points. Beyond these it gets the fastest and a sample of the
/// rest.
constexpr std::size_t mostPoints = 256;
constexpr std::size_t leaders = 5;
/// On a longer axis, a leader's neighbours are the nearest levels and as many random ones.
constexpr std::size_t nearLevels = 16;
constexpr std::size_t relatives = 300;
constexpr std::size_t strangers = 150;
constexpr std::size_t drawsBeforeGivingUp = 20'000;

double expectedImprovement(const GaussianProcess::Prediction& prediction, double best) {
    const double z = (prediction.mean - best) / prediction.deviation;
    const double chance = std::erfc(-z / std::numbers::sqrt2) / 2;
    const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
    return prediction.deviation * ((z * chance) + density);
}

/// Scores go by rank, so that a candidate that is 100 times too slow does not flatten the differences among
/// the fast ones. Squaring spreads the best ranks further. A failure scores like the slowest.
GaussianProcess::Vector scoresOf(const std::vector<double>& times) {
    std::vector<double> sorted = times;
    std::ranges::sort(sorted);
    GaussianProcess::Vector scores(times.size());
    std::ranges::transform(times, scores.begin(), [&](double time) {
        const auto notFaster = static_cast<float>(sorted.end() - std::ranges::lower_bound(sorted, time));
        const float share = std::isfinite(time) ? notFaster / static_cast<float>(times.size()) : 0;
        return share * share;
    });
    const float mean = std::reduce(scores.begin(), scores.end()) / static_cast<float>(scores.size());
    std::ranges::for_each(scores, [&](float& score) { score -= mean; });
    return scores;
}

} // namespace

Learner::Learner(Domain domain, std::size_t budget, std::uint64_t seed)
    : domain_(std::move(domain)), features_(domain_), model_(features_.expectedWeights()), random_(seed),
      scatterCount_(std::clamp<std::size_t>(budget / 4, 6, 16)) {}

void Learner::record(std::size_t candidate, double time) {
    const Measurement measurement{time, candidate};
    taken_.insert(candidate);
    pending_.erase(candidate);
    measured_.insert(std::ranges::upper_bound(measured_, measurement), measurement);
    unmodelled_.push_back(measurement);
}

std::optional<std::size_t> Learner::next() {
    const bool knowsEnough =
        measured_.size() + std::min(pending_.size(), scatterCount_ / 2) >= scatterCount_ &&
        std::isfinite(measured_.front().time);
    const auto promising = knowsEnough ? mostPromising() : std::nullopt;
    const auto candidate = promising ? promising : anyCandidate();
    if (candidate) {
        pending_.insert(*candidate);
    }
    return candidate;
}

bool Learner::take(std::size_t candidate) {
    return taken_.insert(candidate).second && domain_.canRun(candidate);
}

std::optional<std::size_t> Learner::anyCandidate() {
    for (std::size_t draw = 0; draw < drawsBeforeGivingUp; ++draw) {
        if (const std::size_t candidate = domain_.candidateAt(domain_.draw(random_)); take(candidate)) {
            return candidate;
        }
    }
    return std::nullopt;
}

void Learner::rankHopes() {
    const double best = updateModel();
    // These will be known soon, so there is less to learn from others like them.
    for (const std::size_t candidate : pending_) {
        model_.add(features_.of(domain_.levelsOf(candidate)));
    }
    hopes_.clear();
    for (const std::size_t candidate : shortlist()) {
        hopes_.emplace_back(
            expectedImprovement(model_.predict(features_.of(domain_.levelsOf(candidate))), best), candidate);
    }
    model_.keepFirst(modelledTimes_.size());
    std::ranges::sort(hopes_);
    // Late in a long search one more time changes little, so a ranking serves several choices.
    choicesLeft_ = measured_.size() > mostPoints ? std::min<std::size_t>(measured_.size() / 64, 8) : 1;
}

std::optional<std::size_t> Learner::mostPromising() {
    if (choicesLeft_ == 0 || hopes_.empty()) {
        rankHopes();
    }
    --choicesLeft_;
    while (!hopes_.empty()) {
        const std::size_t candidate = hopes_.back().second;
        hopes_.pop_back();
        if (take(candidate)) {
            return candidate;
        }
    }
    return std::nullopt;
}

std::set<std::size_t> Learner::shortlist() {
    std::set<std::size_t> list;
    const auto below = [this](std::size_t count) { return random_() % count; };
    const auto offer = [&](const Levels& levels) {
        if (const std::size_t candidate = domain_.candidateAt(levels);
            !taken_.contains(candidate) && domain_.allows(levels)) {
            list.insert(candidate);
        }
    };
    for (const Measurement& leader : std::span(measured_).first(std::min(leaders, measured_.size()))) {
        for (std::size_t axis = 0; axis < domain_.axes.size(); ++axis) {
            Levels levels = domain_.levelsOf(leader.candidate);
            const std::size_t count = domain_.axes[axis].size();
            const std::size_t first = levels[axis] - std::min(levels[axis], nearLevels / 2);
            for (std::size_t step = 0; step < std::min(count, 2 * nearLevels); ++step) {
                levels[axis] =
                    step < nearLevels || count <= 2 * nearLevels ? (first + step) % count : below(count);
                offer(levels);
            }
        }
    }
    for (std::size_t relative = 0; relative < relatives; ++relative) {
        const std::size_t parent = std::min(below(1 + below(4 * leaders)), measured_.size() - 1);
        Levels levels = domain_.levelsOf(measured_[parent].candidate);
        for (std::size_t changes = 2 + below(2); changes > 0; --changes) {
            const std::size_t axis = below(levels.size());
            levels[axis] = below(domain_.axes[axis].size());
        }
        offer(levels);
    }
    for (std::size_t stranger = 0; stranger < strangers; ++stranger) {
        offer(domain_.draw(random_));
    }
    return list;
}

void Learner::addToModel(const Measurement& measurement) {
    model_.add(features_.of(domain_.levelsOf(measurement.candidate)));
    modelledTimes_.push_back(measurement.time);
}

double Learner::updateModel() {
    const bool learns = measured_.size() >= nextLesson_;
    if (learns && measured_.size() > mostPoints) {
        const auto rest = measured_.begin() + (mostPoints / 2);
        unmodelled_.assign(measured_.begin(), rest);
        std::sample(rest, measured_.end(), std::back_inserter(unmodelled_), mostPoints / 2, random_);
        model_.keepFirst(0);
        modelledTimes_.clear();
    }
    for (const Measurement& measurement : std::exchange(unmodelled_, {})) {
        addToModel(measurement);
    }
    const GaussianProcess::Vector scores = scoresOf(modelledTimes_);
    model_.setScores(scores);
    if (learns) {
        model_.learn();
        nextLesson_ = measured_.size() + std::clamp<std::size_t>(measured_.size() / 5, 10, mostPoints / 2);
    }
    return static_cast<double>(std::ranges::max(scores));
}

} // namespace kernelscope
