#pragma once

#include "analysis/changes.hpp"
#include "workers/campaign.hpp"

#include <chrono>
#include <deque>

namespace kernelscope {

/// Two jobs that solve the same problem. One is null if only the other side has such a job.
struct JobPair {
    struct Side {
        Job job;
        bool isValidated = false;
        Result row; ///< From the validation.
    };

    std::shared_ptr<Side> before, after;
};

struct JobPairsOnDevice {
    DeviceInfo device;
    std::vector<JobPair> pairs;
};

struct VersusRules {
    double thresholdPercent = defaultThresholdPercent;
    double seconds = 10;      ///< For each duel. It gets the three rounds that a verdict needs in any case.
    bool renewsWorker = true; ///< Whether each round has a new one.
};

/// Validates both sides of each duel, compares their outputs, and then races them until the verdict is clear
/// or the time is up.
///
/// Where a buffer lies can change a kernel's time by more than the edit does. A round is therefore two races,
/// in which the sides swap places, and the interval comes from the spread between rounds.
class VersusCampaign : public Campaign {
public:
    VersusCampaign(std::vector<JobPairsOnDevice> batches, VersusRules rules);

    [[nodiscard]] std::vector<DeviceInfo> machines() const override { return machinesOf(batches_); }
    std::optional<Assignment> next(const Route& machine) override;
    /// Publishes the rows of the validations, and that of a race that has failed.
    std::vector<Result> digest(const Route& machine, Result row) override;
    [[nodiscard]] std::size_t remainingJobs(const Route& machine) const override;

    /// Ends the campaign after the running race.
    void windUp() { isWindingUp_ = true; }

    /// The verdicts so far. Their rows are this campaign's, and have the times from the races.
    [[nodiscard]] std::vector<Change> changes() const;
    [[nodiscard]] bool isComplete() const { return std::ranges::all_of(standings_, &Standing::isOver); }

private:
    struct Standing {
        const DeviceInfo* device;
        JobPair* pair;
        PairedTimes pairedTimes;        ///< `after` is their own side.
        std::vector<double> raceRatios; ///< The time after over the time before, for each race.
        std::chrono::duration<double> spent{};
        bool isOver = false;
        bool hasSameAnswer = false; ///< The outputs of the two sides have been compared, or need not be.

        /// The first side that has yet to be validated, or null.
        [[nodiscard]] JobPair::Side* newcomer() const;
        [[nodiscard]] std::size_t rounds() const { return raceRatios.size() / 2; }
    };

    struct Share {
        std::deque<Standing*> waiting; ///< For this round. The first is under way.
        std::size_t rounds = 0;
        std::chrono::steady_clock::time_point since;
    };

    [[nodiscard]] Change changeOf(const Standing& standing) const;
    /// The job that validates `after` against the outputs of `before`. Empty if there is no need, or no way.
    static std::optional<Job> comparisonOfAnswers(const JobPair& pair);
    void record(Standing& standing, const PairedTimes& pairedTimes, const Result& race) const;

    std::vector<JobPairsOnDevice> batches_;
    VersusRules rules_;
    std::deque<Standing> standings_;
    std::map<Route, Share> shares_;
    bool isWindingUp_ = false;
};

} // namespace kernelscope
