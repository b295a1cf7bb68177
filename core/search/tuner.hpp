#pragma once

#include "search/confirmation.hpp"
#include "search/search.hpp"
#include "search/tuning_outcome.hpp"

#include <set>

namespace kernelscope {

/// Finds the fastest candidate of one space, within a budget. Several machines may take part in the search.
/// After it comes a final, on one of them.
class Tuner {
public:
    /// `space` must outlive the tuner.
    Tuner(const SearchSpace& space, const SearchRules& rules);

    /// Takes a row from before the search was interrupted, so that its candidate is not measured again.
    void recall(const CandidateRow& entry);

    /// Empty if the search has nothing more for this machine.
    std::optional<Job> nextCandidate(const Route& machine);
    /// Chooses the candidates that the machine will get next.
    std::vector<Job> upcoming(const Route& machine);
    /// How many of those are worth building at once.
    [[nodiscard]] std::size_t foresight() const;
    /// Passes what the machine has not finished to the others.
    void abandon(const Route& machine);

    [[nodiscard]] bool isSearchOver() const { return hasRunDry_ && lanes_.empty(); }
    [[nodiscard]] bool hasTriedAll() const { return outcome_.triedCount >= outcome_.viableCount; }
    /// The fastest candidates, in order.
    [[nodiscard]] std::vector<std::size_t> leaders(std::size_t count) const;

    /// The first machine to ask holds the final. `guests` are timed in it too, unless the search has tried
    /// them.
    std::optional<Job> nextOfFinal(const Route& machine, std::span<const std::size_t> guests = {});
    [[nodiscard]] bool isInFinal() const { return final_.has_value(); }
    [[nodiscard]] bool isDone() const { return final_ && !final_->next(); }

    /// Takes the row of the machine's latest job, and returns the rows to publish. During the search, each
    /// row is returned at once. In the final, one row per finalist is returned after the last round.
    std::vector<Result> digest(const Route& machine, Result row);

    [[nodiscard]] std::size_t remainingJobs() const;
    /// Before the tuner is done, it is the outcome if the search ends now.
    [[nodiscard]] TuningOutcome outcome() const;
    /// "best 12.3 ms, 4:10 left", with as much of that as is known.
    [[nodiscard]] std::string progress() const;

private:
    struct Choice {
        std::size_t candidate = 0;
        bool isViable = false;
        Job job;
    };

    using Seconds = std::chrono::duration<double>;

    [[nodiscard]] Seconds elapsed() const { return std::chrono::steady_clock::now() - start_; }
    [[nodiscard]] bool isTimeUp() const;
    [[nodiscard]] bool hasChosenEnough() const;
    [[nodiscard]] std::size_t candidatesLeft() const;
    /// The job of a candidate, with the baseline to match if there is one.
    [[nodiscard]] Job withOneAnswer(Job job) const;
    void fillLane(std::deque<Choice>& lane, std::size_t length);
    void note(const CandidateRow& entry, bool isViable);
    void noteFinalist(const CandidateRow& entry);
    [[nodiscard]] bool isSettledByRecalledFinal(std::span<const std::size_t> guests) const;
    void beginFinal(std::span<const std::size_t> offered);

    const SearchSpace& space_;
    bool isExhaustive_;
    Budget budget_;
    std::unique_ptr<Search> search_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::map<Route, std::deque<Choice>> lanes_; ///< Each machine's running candidate, and then its next ones.
    std::deque<Choice> abandoned_;
    bool hasRunDry_ = false;
    std::set<std::size_t> noted_;
    std::set<std::size_t> passed_; ///< In this run. A recalled row may be from a version that validated less.
    std::size_t recalledCount_ = 0;                    ///< Of the tried candidates.
    std::set<std::pair<double, std::size_t>> ranking_; ///< Times and candidates, the fastest first.
    std::optional<Result> best_;
    /// For a job file that says nothing of what is right: the candidate that all must match.
    std::optional<UserWorkload> baseline_;
    /// Such a search starts with the parameters' first values, so that those say what the answer is.
    std::optional<std::size_t> opener_;
    bool hasOpened_ = false;
    std::vector<CandidateRow> recalledFinal_;
    std::set<std::size_t> formerWinners_; ///< One that was a guest is in no ranking.
    std::optional<Confirmation> final_;
    Route finalsMachine_;
    TuningOutcome outcome_;
};

} // namespace kernelscope
