#pragma once

#include "search/tuner.hpp"
#include "workers/campaign.hpp"

#include <list>

namespace kernelscope {

/// Tunes one problem after another on each machine. Machines with the same kind of device work on one search
/// together, if its space allows that.
///
/// A space holds the candidates for one problem on one device, and a candidate is an index into it. Each
/// space is tuned in two stages: the search, and then the confirmation, in which one machine times the best
/// candidates (the finalists) again. A Route identifies a machine.
class TuningCampaign : public Campaign {
public:
    TuningCampaign(SearchSpaces spaces, const SearchRules& rules);

    /// Resumes the searches from the rows of an interrupted run, so that those candidates are not measured
    /// again. Returns the rows that belong to these searches.
    std::vector<Result> recall(std::span<const Result> rows);

    /// For a row that recall() did not accept: names the first setting in which it differs from the first
    /// search, such as "seed".
    [[nodiscard]] std::string firstDifferingSetting(const Result& row) const;

    [[nodiscard]] std::vector<DeviceInfo> machines() const override;
    std::optional<Assignment> next(const Route& machine) override;
    std::vector<Job> upcoming(const Route& machine) override;
    std::vector<Result> abandon(const Route& machine) override;
    std::vector<Result> digest(const Route& machine, Result row) override;
    [[nodiscard]] std::size_t remainingJobs(const Route& machine) const override;

    /// One for each search.
    [[nodiscard]] const SearchSpaces& spaces() const { return spaces_; }
    /// The outcomes of the searches that have started.
    [[nodiscard]] std::vector<TuningOutcome> outcomes() const;
    /// The best time and the time left of the searches that are under way.
    [[nodiscard]] std::string progress() const;

private:
    /// A device, and those of the same kind on other machines that take part in its searches.
    struct DeviceGroup {
        std::vector<DeviceInfo> devices;
        std::size_t unfinishedSearches = 0;
        /// Maps a rank, where 0 is the fastest, to the candidate that has this rank at each size whose search
        /// is over.
        std::multimap<std::size_t, std::size_t> leadersByRank;

        [[nodiscard]] const DeviceInfo& deviceOn(const Route& machine) const;
        /// The candidates that every size should time too: first the best of each size, then the second best.
        [[nodiscard]] std::vector<std::size_t> leadersOfAllSizes() const;
    };

    /// The tuning of one space.
    struct Task {
        const SearchSpace* space;
        DeviceGroup* group;
        /// The rows from recall(), which wait here until the tuner is created.
        std::vector<CandidateRow> recalled;
        std::unique_ptr<Tuner> tuner; ///< Null until a machine starts the task.
        bool isSearched = false;      ///< Its search is over, and reportIfSearched() has told the group.
    };

    /// What one machine has yet to do.
    struct MachineWork {
        std::deque<Task*> searches;
        /// The tasks whose search has nothing more for this machine. Only the first machine to ask runs a
        /// task's confirmation.
        std::list<Task*> confirmations;
        Task* running = nullptr;
    };

    /// Returns the group of the space's device. A new device is first added to a group of its kind, or to a
    /// new group.
    DeviceGroup& groupFor(const SearchSpace& space);
    /// Creates the task's tuner on first use, which starts the clock of its budget.
    Tuner& tunerOf(Task& task) const;
    /// Once the task's search is over, tells its group so, and which candidates were the fastest.
    static void reportIfSearched(Task& task);
    /// The next job of the first confirmation that is ready for this machine. It makes that task the running
    /// one.
    std::optional<Job> nextConfirmationJob(const Route& machine);
    /// How many of the task's jobs each of its machines has yet to run.
    [[nodiscard]] std::size_t remainingJobsOf(const Task& task) const;

    SearchRules rules_;
    SearchSpaces spaces_;
    std::list<DeviceGroup> groups_;
    std::vector<Task> tasks_; ///< In the order of spaces_.
    std::map<Route, MachineWork> work_;
};

} // namespace kernelscope
