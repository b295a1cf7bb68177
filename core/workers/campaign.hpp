#pragma once

#include "model/result.hpp"

#include <vector>

namespace kernelscope {

/// Decides which jobs a JobQueue runs. The choice may depend on earlier results. For each machine, the queue
/// calls next(), runs that job, passes its row to digest(), and repeats this until next() returns nothing.
class Campaign {
public:
    struct Assignment {
        const DeviceInfo* device; ///< Valid as long as the campaign exists. Devices are compared by address.
        Job job;
        std::size_t builders = 0;        ///< How many workers should build the upcoming() jobs meanwhile.
        std::size_t roomForBuilders = 0; ///< How many builders may exist, busy or not. The rest are ended.
        bool needsQuiet = false;         ///< Nothing may be built while it runs.
        bool needsNewWorker = false;
    };

    virtual ~Campaign() = default;

    /// Returns one device for each machine that has jobs.
    [[nodiscard]] virtual std::vector<DeviceInfo> machines() const = 0;

    /// Returns the machine's next job, or empty if it has none left.
    virtual std::optional<Assignment> next(const Route& machine) = 0;

    /// Returns the jobs that next() will return for this machine, so that they can be built ahead. They must
    /// all be from job files.
    virtual std::vector<Job> upcoming(const Route& /*machine*/) { return {}; }

    /// The machine has stopped in the middle of its latest assignment, and will ask for no more. Returns the
    /// rows that were held back.
    virtual std::vector<Result> abandon(const Route& /*machine*/) { return {}; }

    /// Takes the row of that machine's latest assignment, and returns the rows to publish.
    virtual std::vector<Result> digest(const Route& machine, Result row) = 0;

    /// The number of jobs that next() has yet to return. It may be an estimate.
    [[nodiscard]] virtual std::size_t remainingJobs(const Route& machine) const = 0;
    /// How many jobs have ended without publishing a row. Of a job's rounds, only the last publishes one.
    [[nodiscard]] virtual std::size_t jobsWithoutRows() const { return 0; }
};

/// One device for each machine among those of the batches.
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
        : batches_(std::move(batches)), given_(batches_.size()) {}

    [[nodiscard]] std::vector<DeviceInfo> machines() const override { return machinesOf(batches_); }
    std::optional<Assignment> next(const Route& machine) override;
    std::vector<Result> digest(const Route& /*machine*/, Result row) override { return {std::move(row)}; }
    [[nodiscard]] std::size_t remainingJobs(const Route& machine) const override;

private:
    std::vector<Batch> batches_;
    std::vector<std::size_t> given_; ///< How many jobs of each batch next() has returned.
};

} // namespace kernelscope
