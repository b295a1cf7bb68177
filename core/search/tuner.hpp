#pragma once

#include "model/result.hpp"
#include "search/search.hpp"

namespace kernelscope {

struct TuningOutcome {
    std::optional<Result> winner;   ///< Nothing if no candidate passed.
    std::vector<Result> tied;       ///< The finalists that cannot be told from the winner.
    std::optional<Result> standard; ///< What `auto` would run, if that took part.
    std::vector<std::string> edges; ///< A job file's parameters whose best value ends their list.
    std::string problem;            ///< "scan i32 2^24 on DEVICE".
    std::size_t triedCount = 0;
    std::size_t viableCount = 0;

    /// The winner, its gain and any tie, in a few lines.
    [[nodiscard]] std::string describe() const;
};

/// Finds the fastest candidate of one space: a search, then a final in which the best few take turns.
class Tuner {
public:
    /// `space` must outlive the tuner.
    Tuner(const SearchSpace& space, bool isExhaustive);

    /// Nothing when it is done.
    std::optional<Job> next();
    /// Takes the row of the latest job, and returns the rows to publish: a candidate's at once, and one for
    /// each finalist after the last round.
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
    std::size_t candidate_ = 0; ///< The latest job's. In the final, a position in finalists_.
    bool isInFinal_ = false;
    std::vector<Finalist> finalists_;
    std::deque<std::size_t> turns_; ///< Positions in finalists_.
    TuningOutcome outcome_;
};

} // namespace kernelscope
