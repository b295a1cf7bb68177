#pragma once

#include "analysis/ladder.hpp"
#include "model/paired_comparison.hpp"
#include "workers/campaign.hpp"

#include <deque>

namespace kernelscope {

/// The campaign of a user's run. It measures all jobs once in each round, and publishes a job's row after the
/// last round. Each measurement of a built-in variant is followed by up to two paired runs, which give the
/// row's speed-ups: one against the host baseline, and one against the variant before it in the run. The
/// variants of one problem thus form a ladder, in which each step is compared with the step before.
class RunCampaign : public Campaign {
public:
    /// `earlier` are rows of the same run from before it was interrupted.
    explicit RunCampaign(std::vector<Batch> batches, std::span<const Result> earlier = {});

    [[nodiscard]] std::vector<DeviceInfo> machines() const override { return machinesOf(batches_); }
    std::optional<Assignment> next(const Route& machine) override;
    /// Takes the result of what next() gave out, be it a measurement or a paired run. Returns the rows to
    /// publish, of which there are none before the last round.
    std::vector<Result> digest(const Route& machine, Result row) override;
    /// Returns a row for each job that has had some of its rounds, apart from the one that was running.
    std::vector<Result> abandon(const Route& machine) override;
    [[nodiscard]] std::size_t remainingJobs(const Route& machine) const override;
    /// For the count of progress: a job counts here once for each round before the last, which gives its row.
    [[nodiscard]] std::size_t jobsWithoutRows() const override { return jobsWithoutRows_; }

private:
    /// A job's speed-up over one baseline, from all rounds so far.
    struct SpeedUp {
        std::string baselineName;
        double baselineUs = 0; ///< The baseline's own median, for when no paired run was possible.
        PairedComparison comparison;
        std::string whyUnpaired; ///< The message of the latest paired run, which says why if it failed.
    };

    /// A job, and what its rounds have given so far.
    struct JobState {
        const DeviceInfo* device;
        const Job* job;
        std::vector<Result> rounds;
        std::optional<SpeedUp> overHost;
        std::optional<SpeedUp> overPreviousVariant;

        /// Whether its latest round gave no time. The job is then not measured again.
        [[nodiscard]] bool hasEndedEarly() const { return !rounds.empty() && !rounds.back().timing; }
    };

    /// A variant that has passed, and so is the baseline of the next variant of its problem.
    struct LadderStep {
        const JobState* state;
        std::string variant;
        double medianUs;
    };

    /// A paired run that is still to come.
    struct PairedRun {
        Baseline baseline;
        SpeedUp* speedUp; ///< Where its times go.
    };

    /// One machine's jobs, and how far it has come.
    struct MachineWork {
        std::vector<JobState> jobs;
        std::uint64_t round = 0;
        std::uint64_t workersRound = 0;   ///< The round in which the worker was started.
        std::size_t position = 0;         ///< The index of the current job in `jobs`.
        bool hasBegunJob = false;         ///< next() has returned the current job.
        std::deque<PairedRun> pairedRuns; ///< Those that the current job has yet to run.
        /// The latest variant of the current problem, for each dispatch that was asked for.
        std::map<std::string, LadderStep> ladderSteps;
    };

    /// Host, case, type and size. The rest of a problem is the same throughout a run.
    using ProblemKey = std::tuple<std::string, std::string, ElementType, std::uint64_t>;

    void addBatch(const Batch& batch);
    /// If the row is from the host baseline, stores its median in `hostMedians_`.
    void rememberIfHost(const Result& row);
    /// Queues a paired run of the current job against `baseline`, whose times will be added to `speedUp`. If
    /// `speedUp` was over another baseline, it starts afresh.
    static void queuePairedRun(MachineWork& work, std::optional<SpeedUp>& speedUp, const LadderStep& baseline,
                               bool isOnHost);
    /// Queues the paired runs that follow the measurement `row`, and makes its job the latest step of the
    /// ladder.
    void planPairedRuns(MachineWork& work, JobState& state, const Result& row);
    /// Moves on to the next job that needs measuring. Returns the rows that are complete by then.
    std::vector<Result> advance(MachineWork& work);
    /// Returns the speed-up's factor, and whether it is unsteady. If no paired run succeeded, the factor is
    /// the ratio of the two medians, it counts as unsteady, and `row` gets a note.
    static Gain gainOf(const SpeedUp& speedUp, Result& row);
    /// Makes the job's row, and clears its rounds, so that a long run does not pile them up.
    static Result takeRow(JobState& state);

    std::vector<Batch> batches_;
    std::uint64_t rounds_ = 1; ///< All jobs of a run have the same number of rounds.
    std::map<Route, MachineWork> work_;
    std::map<ProblemKey, double> hostMedians_;
    std::size_t jobsWithoutRows_ = 0;
};

} // namespace kernelscope
