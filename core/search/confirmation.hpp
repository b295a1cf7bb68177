#pragma once

#include "model/result.hpp"

#include <deque>
#include <limits>
#include <span>

namespace kernelscope {

/// A candidate of a search, and its row.
struct CandidateRow {
    std::size_t candidate = 0;
    Result row;
};

/// A row's median. It is infinite unless the status is Passed or Unchecked.
double timeOrInfinity(const Result& row);

/// The last stage of a search. It times the best few candidates, the finalists, again and names the winner.
/// Each round times every finalist once, so that a busy spell on the machine slows them all alike.
class Confirmation {
public:
    static constexpr std::size_t rounds = 5;
    /// A candidate whose time is within this factor of the best may yet win.
    static constexpr double nearBestFactor = 1.1;

    /// `measured` are finalists that the search has timed. If several are equally fast, the first wins.
    /// `untried` are finalists that the search has not timed, such as the best candidates of other sizes. An
    /// untried finalist is dropped after its first round, unless its time is near the best.
    Confirmation(std::span<const std::size_t> measured, std::span<const std::size_t> untried);

    /// The candidate to time now. Empty once all rounds are over.
    [[nodiscard]] std::optional<std::size_t> next() const;
    /// Takes the row of the candidate that next() has named.
    void record(Result row);
    [[nodiscard]] std::size_t remainingJobs() const { return schedule_.size(); }

    /// One row for each finalist, with its role. The winner is the first finalist whose median is within 0.5%
    /// of the lowest, and its row is the last. Another finalist is tied with it if both ran all rounds, and
    /// those do not show it to be more than 1% slower. If all have failed, there is no winner.
    [[nodiscard]] std::vector<CandidateRow> verdict() const;

private:
    struct Finalist {
        std::size_t candidate = 0;
        bool wasUntried = false;
        std::vector<Result> rounds; ///< Its row from each round so far.
    };

    [[nodiscard]] static bool isTied(const Finalist& finalist, const Finalist& winner);

    std::vector<Finalist> finalists_;
    std::deque<std::size_t> schedule_; ///< The position in finalists_ of each job that is still to run.
    double bestRoundUs_ = std::numeric_limits<double>::infinity(); ///< The lowest time in any round so far.
};

} // namespace kernelscope
