#pragma once

#include "search/search.hpp"
#include "search/tuning_outcome.hpp"

#include <deque>
#include <set>

namespace kernelscope {

/// Finds the fastest candidate of one space. After the search comes a final, in which the best few are timed
/// again in interleaved rounds.
class Tuner {
public:
    /// `space` must outlive the tuner.
    Tuner(const SearchSpace& space, const SearchRules& rules);

    /// Takes a row from before the search was interrupted, so that its candidate is not measured again.
    void recall(std::size_t candidate, const Result& row);

    /// Returns the next job, or empty when tuning is done.
    std::optional<Job> next();
    /// Takes the latest job's row, and returns the rows to publish. During the search, each row is returned
    /// at once. In the final, one row per finalist is returned after the last round.
    std::vector<Result> digest(Result row);

    [[nodiscard]] std::size_t remainingJobs() const;
    [[nodiscard]] const TuningOutcome& outcome() const { return outcome_; }
    /// The outcome if the search ends now.
    [[nodiscard]] TuningOutcome outcomeSoFar() const;
    /// "best 12.3 ms, 4:10 left", with as much of that as is known.
    [[nodiscard]] std::string progress() const;

private:
    struct Finalist {
        std::size_t candidate = 0;
        std::vector<Result> rounds;
    };

    using Seconds = std::chrono::duration<double>;

    [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }
    [[nodiscard]] bool isBudgetSpent() const;
    [[nodiscard]] std::size_t candidatesLeft() const;
    std::optional<std::size_t> nextCandidate();
    void note(std::size_t candidate, const Result& row);
    /// Returns false if an earlier final does not settle this search.
    bool adoptRecalledFinal();
    void noteFinalist(std::size_t candidate, const Result& row);
    void chooseFinalists();
    std::vector<Result> judgeFinal();

    const SearchSpace& space_;
    bool isExhaustive_;
    Budget budget_;
    std::unique_ptr<Search> search_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::set<std::size_t> noted_;
    std::size_t recalledCount_ = 0;                    ///< Of the tried candidates.
    std::set<std::pair<double, std::size_t>> ranking_; ///< Times and candidates, the fastest first.
    std::optional<Result> best_;
    std::vector<std::pair<std::size_t, Result>> recalledFinal_; ///< Candidates and their rows.
    Job job_;
    std::size_t candidate_ = 0; ///< The latest job's candidate. In the final, an index into finalists_.
    bool isInFinal_ = false;
    std::vector<Finalist> finalists_;
    std::deque<std::size_t> turns_; ///< Positions in finalists_.
    TuningOutcome outcome_;
};

} // namespace kernelscope
