#pragma once

#include "analysis/changes.hpp"
#include "model/paired_comparison.hpp"
#include "workers/campaign.hpp"

#include <chrono>
#include <deque>

namespace kernelscope {

/// Two jobs that solve the same problem. A side is null if only the other side has a job for that problem.
struct JobPair {
    struct Side {
        Job job;
        bool isValidated = false;
        /// The row of the job's validation. Paired runs later replace its median.
        Result row;
    };

    std::shared_ptr<Side> before, after;
};

struct JobPairsOnDevice {
    DeviceInfo device;
    std::vector<JobPair> pairs;
};

struct VersusRules {
    double thresholdPercent = defaultThresholdPercent;
    /// The time limit for each pair of jobs. A pair always gets the three rounds that a verdict needs.
    double seconds = 10;
    bool renewsWorker = true; ///< Whether each round has a new worker.
};

/// Validates both jobs of each pair, compares their outputs, and then times them alternately until the
/// verdict is settled or the time is up. `before` is the baseline, and `after` is the candidate.
///
/// The placement of a buffer in memory can change a kernel's time by more than an edit does. A round is
/// therefore two paired runs, in which the sides swap places, and the interval comes from the spread between
/// rounds.
class VersusCampaign : public Campaign {
public:
    VersusCampaign(std::vector<JobPairsOnDevice> batches, VersusRules rules);

    [[nodiscard]] std::vector<DeviceInfo> machines() const override { return machinesOf(batches_); }
    std::optional<Assignment> next(const Route& machine) override;
    /// Publishes the rows of the validations, and that of a paired run that has failed.
    std::vector<Result> digest(const Route& machine, Result row) override;
    [[nodiscard]] std::size_t remainingJobs(const Route& machine) const override;

    /// Ends the campaign after the job that is running.
    void endAfterRunningJob() { isWindingUp_ = true; }

    /// The verdicts so far. They point to rows that this campaign owns, whose times are from the paired runs.
    [[nodiscard]] std::vector<Change> changes() const;
    [[nodiscard]] bool isComplete() const { return std::ranges::all_of(states_, &PairState::isOver); }

private:
    /// How far one pair of jobs has come.
    struct PairState {
        const DeviceInfo* device;
        JobPair* pair;
        /// The outputs of the two sides have been found to agree, or need not or cannot be compared.
        bool hasSameAnswer = false;
        PairedComparison rounds{sequentialEstimator}; ///< It has one ratio for each whole round.
        /// The candidate's time divided by the baseline's in a round's first paired run. Empty between
        /// rounds.
        std::optional<double> firstRatioOfRound;
        std::vector<double> beforeSamplesUs;   ///< From all paired runs.
        std::chrono::duration<double> spent{}; ///< In paired runs.
        bool isOver = false;

        /// The first side that has yet to be validated, or null.
        [[nodiscard]] JobPair::Side* unvalidatedSide() const;
    };

    /// One machine's progress through its pairs.
    struct MachineWork {
        /// The pairs that this round has yet to finish. The first is running.
        std::deque<PairState*> waiting;
        std::size_t roundsBegun = 0;
        std::chrono::steady_clock::time_point pairedRunStart;
    };

    void beginRound(const Route& machine, MachineWork& work);
    [[nodiscard]] Job nextPairedRun(const PairState& state) const;
    /// Adds a paired run's times to `state`. After the second run of a round, it also decides whether the
    /// pair is over, and updates the rows of both sides.
    void recordPairedRun(PairState& state, const PairedTimes& times, const Result& row) const;
    [[nodiscard]] Change changeOf(const PairState& state) const;

    std::vector<JobPairsOnDevice> batches_;
    VersusRules rules_;
    std::deque<PairState> states_;
    std::map<Route, MachineWork> work_;
    bool isWindingUp_ = false;
};

} // namespace kernelscope
