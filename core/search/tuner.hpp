#pragma once

#include "search/confirmation.hpp"
#include "search/search_space.hpp"
#include "search/tuning_outcome.hpp"

#include <chrono>
#include <set>

namespace kernelscope {

/// Finds the fastest candidate of one space, within a budget, in two stages. In the search, one or more
/// machines each call nextCandidate() and digest() until it has nothing more for them. In the confirmation,
/// one machine calls nextFinalist() and digest() to time the best candidates again. Those are called the
/// finalists. A candidate is a number that stands for one job of the space. It is viable if the device does
/// not refuse it and it repeats no other. Only viable ones count as tried, and against the budget.
class Tuner {
public:
    /// `space` must outlive the tuner.
    Tuner(const SearchSpace& space, const SearchRules& rules);

    /// Takes a row from before the search was interrupted, so that its candidate is not measured again.
    void recall(const CandidateRow& recalled);

    /// Empty if the search has nothing more for this machine.
    std::optional<Job> nextCandidate(const Route& machine);
    /// Chooses the candidates that the machine will get after its current one, so that they can be built.
    std::vector<Job> upcoming(const Route& machine);
    /// How many upcoming() jobs are worth building at once.
    [[nodiscard]] std::size_t lookahead() const;
    /// Passes the candidates that the machine has not finished to the other machines. If the machine was
    /// running the confirmation, another one starts that again.
    void abandon(const Route& machine);

    [[nodiscard]] bool isSearchOver() const { return isOutOfCandidates_ && queues_.empty(); }
    [[nodiscard]] bool hasTriedAll() const { return outcome_.triedCount >= outcome_.viableCount; }
    /// The `count` fastest candidates, the fastest first.
    [[nodiscard]] std::vector<std::size_t> leaders(std::size_t count) const;

    /// The next job of the confirmation. The first machine to ask gets all of its jobs, and the others get
    /// none. The `suggested` candidates, such as the best of other sizes, become finalists too, unless the
    /// search has tried them.
    std::optional<Job> nextFinalist(const Route& machine, std::span<const std::size_t> suggested = {});
    [[nodiscard]] bool isConfirming() const { return confirmation_.has_value(); }
    [[nodiscard]] bool isDone() const { return confirmation_ && !confirmation_->next(); }

    /// Takes the row of the machine's latest job, and returns the rows to publish. During the search, each
    /// row is returned at once. The confirmation returns one row for each finalist after its last round.
    std::vector<Result> digest(const Route& machine, Result row);

    [[nodiscard]] std::size_t remainingJobs() const;
    /// What has been found. Until isDone(), the outcome is marked as unfinished and has only a best so far.
    [[nodiscard]] TuningOutcome outcome() const;
    /// "best 12.3 ms, 4:10 left", with as much of that as is known.
    [[nodiscard]] std::string progress() const;

private:
    /// A candidate that has been chosen, and has no row yet.
    struct Choice {
        std::size_t candidate = 0;
        bool isViable = false;
        Job job;
    };

    using Seconds = std::chrono::duration<double>;

    [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }
    /// Whether the budget of time is spent. It never is before one candidate has been tried.
    [[nodiscard]] bool isTimeUp() const;
    /// Whether the tried and the queued candidates together fill the budget of candidates.
    [[nodiscard]] bool hasChosenEnough() const;
    /// An estimate of how many more candidates the search will try within its budget.
    [[nodiscard]] std::size_t candidatesLeft() const;
    [[nodiscard]] std::optional<Seconds> timeLeft() const;
    /// Returns the job so changed that it is validated against the outputs of `answer_`. It is unchanged if
    /// there is no `answer_`, if it is that workload itself, or if their outputs cannot be compared.
    [[nodiscard]] Job withCommonAnswer(Job job) const;
    /// Chooses candidates until `queue` has `length` of them, or the budget or the search ends.
    void fillQueue(std::deque<Choice>& queue, std::size_t length);
    /// Enters the row of a candidate, new or recalled, in the search, the ranking and the outcome.
    void recordCandidate(const CandidateRow& candidateRow, bool isViable);
    /// Enters a finalist's final row, new or recalled, in the outcome.
    void recordFinalist(const CandidateRow& finalist);
    /// Whether the interrupted run finished a confirmation that included the fastest candidate and all of
    /// `untried`, so that no new confirmation is needed.
    [[nodiscard]] bool isSettledByRecalledFinalists(std::span<const std::size_t> untried) const;
    /// The finalists from the search itself: the few that are near the best, and the untuned candidate.
    [[nodiscard]] std::vector<std::size_t> measuredFinalists() const;
    void beginConfirmation(std::span<const std::size_t> suggested);
    // The two halves of digest(), for the search and for the confirmation.
    Result digestCandidate(const Route& machine, Result row);
    std::vector<Result> digestFinalist(Confirmation& confirmation, Result row);

    const SearchSpace& space_;
    bool isExhaustive_;
    Budget budget_;
    std::unique_ptr<Search> search_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    TuningOutcome outcome_;

    /// Each machine's running candidate, and then its next ones.
    std::map<Route, std::deque<Choice>> queues_;
    std::deque<Choice> abandoned_; ///< Left unfinished by machines that have stopped.
    /// Some machine has asked for a candidate in vain, since the search or the budget had ended. Others may
    /// still be working through their queues.
    bool isOutOfCandidates_ = false;
    std::set<std::size_t> recorded_; ///< The candidates that have a row, recalled ones included.
    /// The candidates that have passed in this run, whose confirmation can skip some validated runs. Recalled
    /// rows do not count, since they may be from a version that validated less.
    std::set<std::size_t> passed_;
    std::size_t recalledCount_ = 0;                    ///< How many of the tried candidates were recalled.
    std::set<std::pair<double, std::size_t>> ranking_; ///< Times and candidates, the fastest first.
    std::optional<Result> best_;

    /// In a space that lacks an answer, this candidate runs first, and its outputs serve as one.
    std::optional<std::size_t> answerCandidate_;
    bool hasFilledAnyQueue_ = false;
    /// The workload whose outputs all candidates must match. It is that of `answerCandidate_` or, if that
    /// candidate fails, that of the next one to pass.
    std::optional<UserWorkload> answer_;

    /// The rows of the interrupted run's last confirmation. They are cleared when another candidate is
    /// recorded.
    std::vector<CandidateRow> recalledFinalists_;
    /// The winners of the interrupted run. One that was suggested by another size was never tried by the
    /// search, and so is missing from ranking_.
    std::set<std::size_t> formerWinners_;
    std::optional<Confirmation> confirmation_;
    Route confirmingMachine_;
};

} // namespace kernelscope
