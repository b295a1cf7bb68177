#pragma once

#include "search/learning/features.hpp"
#include "search/learning/gaussian_process.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace kernelscope {

/// Chooses the candidate that is expected to improve most on the best so far, by a model of what has been
/// measured. This is Bayesian optimisation. The same seed and the same order of times give the same choices.
class Learner {
public:
    /// `budget` is about the number of candidates that will be measured.
    Learner(Domain domain, std::size_t budget, std::uint64_t seed);

    /// How many choices may wait for their times, at little loss, in a search with this budget.
    static std::size_t foresightFor(std::size_t budget) { return std::clamp<std::size_t>(budget / 12, 2, 8); }

    /// Never returns a candidate twice, nor one that has been recorded. Empty if it finds no other. Earlier
    /// choices need not have been recorded yet.
    std::optional<std::size_t> next();
    /// The time of a candidate that failed is infinite.
    void record(std::size_t candidate, double time);

private:
    struct Measurement {
        double time = 0;
        std::size_t candidate = 0;

        auto operator<=>(const Measurement&) const = default;
    };

    /// Returns whether the candidate is new and can run. It is not offered again in either case.
    bool take(std::size_t candidate);
    std::optional<std::size_t> anyCandidate();
    std::optional<std::size_t> mostPromising();
    void rankHopes();
    /// Neighbours and distant relatives of the fastest candidates, and some strangers.
    std::set<std::size_t> shortlist();
    void addToModel(const Measurement& measurement);
    /// Returns the best score.
    double updateModel();

    Domain domain_;
    Features features_;
    GaussianProcess model_;
    std::mt19937_64 random_;
    std::size_t scatterCount_;
    std::set<std::size_t> taken_;
    std::set<std::size_t> pending_;     ///< Chosen, and not yet recorded.
    std::vector<Measurement> measured_; ///< The fastest first.
    std::vector<Measurement> unmodelled_;
    std::vector<double> modelledTimes_; ///< In the order of the model's points.
    /// Expected improvements and their candidates, the best last.
    std::vector<std::pair<double, std::size_t>> hopes_;
    std::size_t choicesLeft_ = 0; ///< Before the hopes are ranked again.
    std::size_t nextLesson_ = 0;  ///< The number of measurements at which the weights are learnt again.
};

} // namespace kernelscope
