#pragma once

#include "workers/campaign.hpp"

#include <deque>

namespace kernelscope {

/// The campaign of a user's run. It measures all jobs once in each round, and publishes a job's row after its
/// last. After each measurement, the job races the host baseline and the variant before it, if the run has
/// them.
class RunCampaign : public Campaign {
public:
    /// `earlier` are rows of the same run from before it was interrupted.
    explicit RunCampaign(std::vector<Batch> batches, std::span<const Result> earlier = {});

    [[nodiscard]] std::vector<DeviceInfo> machines() const override { return machinesOf(batches_); }
    std::optional<Assignment> next(const Route& machine) override;
    std::vector<Result> digest(const Route& machine, Result row) override;
    /// Returns a row for each other job that has had some of its rounds.
    std::vector<Result> abandon(const Route& machine) override;
    [[nodiscard]] std::size_t remainingJobs(const Route& machine) const override;
    [[nodiscard]] std::size_t jobsWithoutRows() const override { return jobsWithoutRows_; }

private:
    /// What is known of a job's speed beside one rival's, over all rounds so far.
    struct Rivalry {
        std::string variant;
        double medianUs = 0; ///< The rival's own, for when no race was possible.
        PairedTimes pairedTimes;
        std::string obstacle;
    };

    struct Entry {
        const DeviceInfo* device;
        const Job* job;
        std::vector<Result> rounds;
        std::optional<Rivalry> withHost, withVariant;

        [[nodiscard]] bool hasEndedEarly() const { return !rounds.empty() && !rounds.back().timing; }
    };

    /// A variant that has passed, for the next one to race.
    struct Rung {
        const Entry* entry;
        std::string variant;
        double medianUs;
    };

    struct PairedRun {
        Baseline baseline;
        Rivalry* rivalry;
    };

    /// One machine's jobs, and how far it has come.
    struct Share {
        std::vector<Entry> entries;
        std::uint64_t round = 0;
        std::uint64_t workersRound = 0; ///< The round in which the worker was started.
        std::size_t position = 0;
        bool hasBegunEntry = false;
        std::deque<PairedRun> races;       ///< Those that the current entry has yet to run.
        std::map<std::string, Rung> rungs; ///< For the current problem, by the dispatch that was asked for.
    };

    /// Host, case, type and size. The rest of a problem is the same throughout a run.
    using ProblemKey = std::tuple<std::string, std::string, ElementType, std::uint64_t>;

    void noteIfHost(const Result& row);
    void planRaces(Share& share, Entry& entry, const Result& row);
    std::vector<Result> advance(Share& share);
    /// Leaves the entry without its rounds, so that a long run does not pile them up.
    static Result takeRow(Entry& entry);

    std::vector<Batch> batches_;
    std::uint64_t rounds_ = 1;
    std::map<Route, Share> shares_;
    std::map<ProblemKey, double> hostMedians_;
    std::size_t jobsWithoutRows_ = 0;
};

} // namespace kernelscope
