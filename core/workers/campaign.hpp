#pragma once

#include "model/result.hpp"

#include <vector>

namespace kernelscope {

/// Decides which jobs a JobQueue runs. The choice may depend on earlier results.
class Campaign {
public:
    struct Assignment {
        const DeviceInfo* device; ///< Valid as long as the campaign exists. Devices are compared by address.
        Job job;
        std::size_t builders = 0;        ///< How many workers should build the upcoming() jobs meanwhile.
        std::size_t roomForBuilders = 0; ///< How many may stay, busy or not.
        bool needsQuiet = false;         ///< Nothing may be built while it runs.
    };

    virtual ~Campaign() = default;

    /// Returns one device for each machine that has jobs.
    [[nodiscard]] virtual std::vector<DeviceInfo> machines() const = 0;

    /// Returns the machine's next job, or empty if it has none left.
    virtual std::optional<Assignment> next(const Route& machine) = 0;

    /// Commits to the machine's next few jobs, which are all from job files, so that they can be built ahead.
    virtual std::vector<Job> upcoming(const Route& /*machine*/) { return {}; }

    /// The machine has stopped in the middle of its latest assignment, and will ask for no more.
    virtual void abandon(const Route& /*machine*/) {}

    /// Takes the row of that machine's latest assignment, and returns the rows to publish.
    virtual std::vector<Result> digest(const Route& machine, Result row) = 0;

    /// The number of jobs that next() has yet to return. It may be an estimate.
    [[nodiscard]] virtual std::size_t remainingJobs(const Route& machine) const = 0;
};

/// A campaign whose jobs are all known in advance.
class FixedCampaign : public Campaign {
public:
    /// `earlier` are rows of the same run from before it was interrupted.
    explicit FixedCampaign(std::vector<Batch> batches, std::span<const Result> earlier = {});

    [[nodiscard]] std::vector<DeviceInfo> machines() const override;
    std::optional<Assignment> next(const Route& machine) override;
    std::vector<Result> digest(const Route& machine, Result row) override;
    [[nodiscard]] std::size_t remainingJobs(const Route& machine) const override;

private:
    /// Host, case, type and size. The rest of a problem is the same throughout a run.
    using ProblemKey = std::tuple<std::string, std::string, ElementType, std::uint64_t>;

    void noteIfHost(const Result& row);

    std::vector<Batch> batches_;
    std::vector<std::size_t> given_; ///< How many jobs of each batch next() has returned.
    std::map<ProblemKey, double> hostMedians_;
};

} // namespace kernelscope
