#pragma once

#include "model/result.hpp"

#include <vector>

namespace kernelscope {

/// Decides which jobs a JobQueue runs. It may go by the rows so far.
class Campaign {
public:
    struct Assignment {
        const DeviceInfo* device; ///< Lasts as long as the campaign. Another address is another device.
        Job job;
    };

    virtual ~Campaign() = default;

    /// One device of each machine that has work.
    [[nodiscard]] virtual std::vector<DeviceInfo> machines() const = 0;

    /// Nothing when that machine's share is done.
    virtual std::optional<Assignment> next(const Route& machine) = 0;

    /// Takes the row of that machine's latest assignment, and returns the rows to publish.
    virtual std::vector<Result> digest(const Route& machine, Result row) = 0;

    /// The jobs that next() has still to give. It may be an estimate.
    [[nodiscard]] virtual std::size_t remainingJobs(const Route& machine) const = 0;
};

/// Jobs that are all known beforehand.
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
    std::vector<std::size_t> given_; ///< How many of each batch's jobs.
    std::map<ProblemKey, double> hostMedians_;
};

} // namespace kernelscope
