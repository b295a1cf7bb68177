#pragma once

#include "model/result.hpp"

#include <vector>

namespace kernelscope {

/// Decides which jobs a JobQueue runs. The choice may depend on earlier results. For each machine, the queue
/// calls next(), runs that job, passes its row to digest(), and repeats this until next() returns nothing. A
/// machine is identified by its Route, which is the way to reach its workers.
class Campaign {
public:
    /// A job, its device, and what the queue should do about workers before it runs the job.
    struct Assignment {
        const DeviceInfo* device; ///< Valid as long as the campaign exists. Devices are compared by address.
        Job job;
        std::size_t builders = 0;        ///< How many workers should build the upcoming() jobs meanwhile.
        std::size_t builderCapacity = 0; ///< How many builders may exist, busy or not. The rest are ended.
        bool pausesBuilders = false;     ///< Nothing may be built while the job runs.
        bool needsNewWorker = false;     ///< The job must run in a freshly started worker.
    };

    virtual ~Campaign() = default;

    /// Returns one device for each machine that has jobs.
    [[nodiscard]] virtual std::vector<DeviceInfo> machines() const = 0;

    /// Returns the machine's next job, or empty if it has none left.
    virtual std::optional<Assignment> next(const Route& machine) = 0;

    /// Returns the jobs that next() will return for this machine, so that they can be built ahead. They must
    /// all be from job files.
    virtual std::vector<Job> upcoming(const Route& /*machine*/) { return {}; }

    /// Tells the campaign that the machine has stopped in the middle of its latest assignment, and will ask
    /// for no more. Returns the rows that the campaign had not yet published.
    virtual std::vector<Result> abandon(const Route& /*machine*/) { return {}; }

    /// Takes the row of that machine's latest assignment, and returns the rows to publish.
    virtual std::vector<Result> digest(const Route& machine, Result row) = 0;

    /// The number of jobs that next() has yet to return. It may be an estimate.
    [[nodiscard]] virtual std::size_t remainingJobs(const Route& machine) const = 0;
    /// How many jobs have ended without publishing a row, for the count of progress. For example, a job that
    /// is measured in several rounds publishes a row only in the last.
    [[nodiscard]] virtual std::size_t jobsWithoutRows() const { return 0; }
};

/// Returns the first device of each machine that occurs in `batches`, whose elements must have a `device`.
std::vector<DeviceInfo> machinesOf(const auto& batches) {
    std::vector<DeviceInfo> machines;
    for (const auto& batch : batches) {
        if (std::ranges::count(machines, batch.device.route, &DeviceInfo::route) == 0) {
            machines.push_back(batch.device);
        }
    }
    return machines;
}

/// Runs each of its jobs once, and publishes the rows as they come.
class FixedCampaign : public Campaign {
public:
    explicit FixedCampaign(std::vector<Batch> batches)
        : batches_(std::move(batches)), assignedCounts_(batches_.size()) {}

    [[nodiscard]] std::vector<DeviceInfo> machines() const override { return machinesOf(batches_); }
    std::optional<Assignment> next(const Route& machine) override;
    std::vector<Result> digest(const Route& /*machine*/, Result row) override { return {std::move(row)}; }
    [[nodiscard]] std::size_t remainingJobs(const Route& machine) const override;

private:
    std::vector<Batch> batches_;
    std::vector<std::size_t> assignedCounts_; ///< How many jobs of each batch next() has returned.
};

} // namespace kernelscope
