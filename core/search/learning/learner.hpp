#pragma once

#include "search/learning/features.hpp"
#include "search/learning/gaussian_process.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>

namespace kernelscope {

/// Bayesian optimisation. After a few random candidates, it chooses the one that a model of the times so far
/// expects to improve most on the best. The same seed and the same order of times give the same choices.
///
/// An axis is a parameter, and a level is the index of one of its values. A candidate is one level for each
/// axis, packed into a single number.
class Learner {
public:
    static constexpr std::size_t longestLookahead = 8;

    /// `budget` is about the number of candidates that will be measured.
    Learner(Domain domain, std::size_t budget, std::uint64_t seed);

    /// How many candidates may be chosen before their times are known, without making a search with this
    /// budget much worse.
    static std::size_t lookaheadFor(std::size_t budget) {
        return std::clamp<std::size_t>(budget / 12, 2, longestLookahead);
    }

    /// Chooses the next candidate to measure, or returns empty if it finds no new one. It never returns a
    /// candidate twice, nor one that has been recorded. Earlier choices need not have been recorded yet.
    std::optional<std::size_t> next();
    /// Tells the learner a candidate's time, which is infinite if the candidate failed.
    void record(std::size_t candidate, double time);

private:
    struct Measurement {
        double time = 0;
        std::size_t candidate = 0;

        auto operator<=>(const Measurement&) const = default;
    };

    /// Marks the candidate as taken, so that it is never considered again. Returns whether it was new and can
    /// run.
    bool take(std::size_t candidate);
    std::optional<std::size_t> randomCandidate();
    /// The shortlisted candidate with the highest acquisition value, which is its expected improvement.
    std::optional<std::size_t> bestByAcquisition();
    /// Updates the model, and fills `ranking_` with a new shortlist.
    void rankByAcquisition();

    /// The candidates for the model to rate, since there are too many to rate all: neighbours and mutations
    /// of the fastest, and some random ones.
    std::set<std::size_t> shortlist();
    /// Adds the combination unless it has been taken or is not allowed.
    void addIfNew(const Levels& levels, std::set<std::size_t>& list) const;
    /// Adds candidates that differ from this one on a single axis.
    void addNeighbours(std::size_t candidate, std::set<std::size_t>& list);
    /// One of the fastest candidates, with a random level on two or three random axes, which may coincide.
    Levels randomMutation();
    std::size_t randomBelow(std::size_t count) { return random_() % count; }

    /// Gives the model the latest times, and returns the best score.
    double updateModel();

    Domain domain_;
    Features features_;
    GaussianProcess model_;
    std::mt19937_64 random_;
    std::size_t initialCount_;            ///< How many random candidates come before the model chooses.
    std::set<std::size_t> taken_;         ///< Chosen, recorded, or found unable to run.
    std::set<std::size_t> pending_;       ///< Chosen, and not yet recorded.
    std::vector<Measurement> measured_;   ///< The fastest first.
    std::vector<Measurement> unmodelled_; ///< Measurements that the model has not been given yet.
    std::vector<double> modelledTimes_;   ///< In the order of the model's points.
    /// Acquisition values and their candidates, the best last.
    std::vector<std::pair<double, std::size_t>> ranking_;
    std::size_t choicesLeft_ = 0; ///< How many more choices `ranking_` serves before it is made again.
    std::size_t nextFitAt_ = 0; ///< The number of measurements at which the hyperparameters are fitted again.
};

} // namespace kernelscope
