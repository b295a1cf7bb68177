#pragma once

#include "search/tuner.hpp"
#include "workers/campaign.hpp"

#include <list>

namespace kernelscope {

/// Tunes one problem after another on each machine. Machines with the same kind of device work on one search
/// together, if its space allows that.
class TuningCampaign : public Campaign {
public:
    TuningCampaign(SearchSpaces spaces, const SearchRules& rules);

    /// Returns those rows of an interrupted run that belong to these searches, which then go on from there.
    std::vector<Result> recall(std::span<const Result> rows);

    /// Names what prevents a row of another search from being recalled, such as "seed".
    [[nodiscard]] std::string differenceOf(const Result& row) const;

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
        /// The fastest candidates of each size that has been searched, by their ranks at that size.
        std::multimap<std::size_t, std::size_t> leadersByRank;

        [[nodiscard]] const DeviceInfo& deviceOn(const Route& machine) const;
        /// The candidates that every size should time too: first the best of each size, then the second best.
        [[nodiscard]] std::vector<std::size_t> leadersOfAllSizes() const;
    };

    /// The tuning of one space.
    struct Task {
        const SearchSpace* space;
        DeviceGroup* group;
        std::vector<CandidateRow> recalled; ///< They wait here until there is a tuner.
        std::unique_ptr<Tuner> tuner;       ///< Null until a machine gets to it.
        bool isSearched = false;
    };

    /// What one machine has yet to do.
    struct MachineWork {
        std::deque<Task*> searches;
        std::list<Task*> confirmations; ///< Another machine may take them.
        Task* running = nullptr;
    };

    DeviceGroup& groupFor(const SearchSpace& space);
    Tuner& tunerOf(Task& task) const;
    /// Once the task's search is over, tells its group so, and which candidates were the fastest.
    static void reportIfSearched(Task& task);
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
