#pragma once

#include "analysis/ladder.hpp"
#include "model/paired_comparison.hpp"
#include "workers/campaign.hpp"

#include <deque>

namespace kernelscope {

/// The campaign of a user's run. It measures all jobs once in each round, and publishes a job's row after its
/// last. Each measurement of a built-in variant is followed by up to two paired runs, which give the row's
/// speed-ups: one against the host baseline, and one against the variant before it in the run.
class RunCampaign : public Campaign {
public:
    /// `earlier` are rows of the same run from before it was interrupted.
    explicit RunCampaign(std::vector<Batch> batches, std::span<const Result> earlier = {});

    [[nodiscard]] std::vector<DeviceInfo> machines() const override { return machinesOf(batches_); }
    std::optional<Assignment> next(const Route& machine) override;
    std::vector<Result> digest(const Route& machine, Result row) override;
    /// Returns a row for each job that has had some of its rounds, apart from the one that was running.
    std::vector<Result> abandon(const Route& machine) override;
    [[nodiscard]] std::size_t remainingJobs(const Route& machine) const override;
    [[nodiscard]] std::size_t jobsWithoutRows() const override { return jobsWithoutRows_; }

private:
    /// What is known of a job's speed beside one baseline's, over all rounds so far.
    struct SpeedUp {
        std::string baselineName;
        double baselineUs = 0; ///< The baseline's own median, for when no paired run was possible.
        PairedComparison comparison;
        std::string whyUnpaired; ///< The message of the latest paired run.
    };

    /// A job, and what its rounds have given so far.
    struct JobState {
        const DeviceInfo* device;
        const Job* job;
        std::vector<Result> rounds;
        std::optional<SpeedUp> overHost;
        std::optional<SpeedUp> overPreviousVariant;

        [[nodiscard]] bool hasEndedEarly() const { return !rounds.empty() && !rounds.back().timing; }
    };

    /// A variant that has passed, and so is the baseline of the next variant of its problem.
    struct LadderStep {
        const JobState* state;
        std::string variant;
        double medianUs;
    };

    struct PairedRun {
        Baseline baseline;
        SpeedUp* speedUp; ///< Where its times go.
    };

    /// One machine's jobs, and how far it has come.
    struct MachineWork {
        std::vector<JobState> jobs;
        std::uint64_t round = 0;
        std::uint64_t workersRound = 0; ///< The round in which the worker was started.
        std::size_t position = 0;       ///< Of the current job.
        bool hasBegunJob = false;
        std::deque<PairedRun> pairedRuns; ///< Those that the current job has yet to run.
        /// The latest variant of the current problem, for each dispatch that was asked for.
        std::map<std::string, LadderStep> ladderSteps;
    };

    /// Host, case, type and size. The rest of a problem is the same throughout a run.
    using ProblemKey = std::tuple<std::string, std::string, ElementType, std::uint64_t>;

    void addBatch(const Batch& batch);
    void rememberIfHost(const Result& row);
    /// Queues a paired run for the current job. It adds to `speedUp`, unless that had another baseline.
    static void queuePairedRun(MachineWork& work, std::optional<SpeedUp>& speedUp, const LadderStep& baseline,
                               bool isOnHost);
    void planPairedRuns(MachineWork& work, JobState& state, const Result& row);
    /// Moves on to the next job that needs measuring. Returns the rows that are complete by then.
    std::vector<Result> advance(MachineWork& work);
    /// Returns the factor, and says whether it is unsteady. If it was not paired, the row gets a note.
    static Gain gainOf(const SpeedUp& speedUp, Result& row);
    /// Makes the job's row, and clears its rounds, so that a long run does not pile them up.
    static Result takeRow(JobState& state);

    std::vector<Batch> batches_;
    std::uint64_t rounds_ = 1;
    std::map<Route, MachineWork> work_;
    std::map<ProblemKey, double> hostMedians_;
    std::size_t jobsWithoutRows_ = 0;
};

} // namespace kernelscope
