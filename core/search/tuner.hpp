#pragma once

#include "model/result.hpp"
#include "search/search.hpp"

namespace kernelscope {

struct TuningOutcome {
    std::optional<Result> winner;   ///< Empty if no candidate passed.
    std::vector<Result> tied;       ///< Finalists that are not measurably slower than the winner.
    std::optional<Result> standard; ///< The result of the untuned `auto` choice, if it was a candidate.
    std::vector<std::string> edges; ///< Job file parameters whose best value is first or last in the list.
    std::string problem;            ///< For example, "scan i32 2^24 on DEVICE".
    std::size_t triedCount = 0;
    std::size_t viableCount = 0;

    /// The winner, its gain and any tie, in a few lines.
    [[nodiscard]] std::string describe() const;
};

/// Finds the fastest candidate of one space. After the search comes a final, in which the best few are timed
/// again in interleaved rounds.
class Tuner {
public:
    /// `space` must outlive the tuner.
    Tuner(const SearchSpace& space, bool isExhaustive);

    /// Returns the next job, or empty when tuning is done.
    std::optional<Job> next();
    /// Takes the latest job's row, and returns the rows to publish. During the search, each row is returned
    /// at once. In the final, one row per finalist is returned after the last round.
    std::vector<Result> digest(Result row);

    [[nodiscard]] std::size_t remainingJobs() const;
    [[nodiscard]] const TuningOutcome& outcome() const { return outcome_; }

private:
    struct Finalist {
        std::size_t candidate = 0;
        std::vector<Result> rounds;
    };

    void chooseFinalists();
    std::vector<Result> judgeFinal();

    const SearchSpace& space_;
    bool isExhaustive_;
    Search search_;
    Job job_;
    std::size_t candidate_ = 0; ///< The latest job's candidate. In the final, an index into finalists_.
    bool isInFinal_ = false;
    std::vector<Finalist> finalists_;
    std::deque<std::size_t> turns_; ///< Positions in finalists_.
    TuningOutcome outcome_;
};

} // namespace kernelscope
