#pragma once

#include "search/tuner.hpp"
#include "workers/campaign.hpp"

#include <list>

namespace kernelscope {

/// Tunes one problem after another on each machine. Machines with the same device share a job file's
/// searches.
class TuningCampaign : public Campaign {
public:
    TuningCampaign(std::vector<SearchSpace> spaces, const SearchRules& rules);

    /// Returns those rows of an interrupted run that belong to these searches, which then go on from there.
    std::vector<Result> recall(std::span<const Result> rows);

    /// Names what keeps a row of another search from being recalled, such as "seed".
    [[nodiscard]] std::string differenceOf(const Result& row) const;

    [[nodiscard]] std::vector<DeviceInfo> machines() const override;
    std::optional<Assignment> next(const Route& machine) override;
    std::vector<Job> upcoming(const Route& machine) override;
    std::vector<Result> abandon(const Route& machine) override;
    std::vector<Result> digest(const Route& machine, Result row) override;
    [[nodiscard]] std::size_t remainingJobs(const Route& machine) const override;

    /// One for each search.
    [[nodiscard]] const std::vector<SearchSpace>& spaces() const { return spaces_; }
    /// The outcomes of the searches that have started.
    [[nodiscard]] std::vector<TuningOutcome> outcomes() const;
    /// The best time and the time left of the searches that are under way.
    [[nodiscard]] std::string progress() const;

private:
    /// A device, with those like it on other machines, and what its problems have to tell each other.
    struct Team {
        std::vector<DeviceInfo> devices;
        std::size_t unsearchedCount = 0;
        /// The fastest candidates of each size of a job file, by their ranks there.
        std::multimap<std::size_t, std::size_t> leaders;

        [[nodiscard]] const DeviceInfo& deviceOn(const Route& machine) const;
        [[nodiscard]] std::vector<std::size_t> guests() const;
    };

    struct Task {
        const SearchSpace* space;
        Team* team;
        std::vector<CandidateRow> recalled;
        std::unique_ptr<Tuner> tuner; ///< Null until a machine gets to it.
        bool isSearched = false;
    };

    /// What one machine has yet to do.
    struct Share {
        std::deque<Task*> searches;
        std::list<Task*> finals; ///< Another machine may hold them.
        Task* running = nullptr;
    };

    Team& teamFor(const SearchSpace& space);
    Tuner& tunerOf(Task& task) const;
    static void noteIfSearched(Task& task);
    std::optional<Job> nextOfAFinal(const Route& machine);

    SearchRules rules_;
    std::vector<SearchSpace> spaces_;
    std::list<Team> teams_;
    std::vector<Task> tasks_;
    std::map<Route, Share> shares_;
};

} // namespace kernelscope
