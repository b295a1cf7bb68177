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

    /// Nothing when the campaign is over.
    virtual std::optional<Assignment> next() = 0;
    /// Takes the row of the latest assignment, and returns the rows to publish.
    virtual std::vector<Result> digest(Result row) { return {std::move(row)}; }
    /// The jobs that next() has still to give. It may be an estimate.
    [[nodiscard]] virtual std::size_t remainingJobs() const = 0;
};

/// Jobs that are all known beforehand.
class FixedCampaign : public Campaign {
public:
    /// `earlier` are rows of the same run from before it was interrupted.
    explicit FixedCampaign(std::vector<Batch> batches, std::span<const Result> earlier = {});

    std::optional<Assignment> next() override;
    std::vector<Result> digest(Result row) override;
    [[nodiscard]] std::size_t remainingJobs() const override { return remaining_; }

private:
    /// The rest of a problem is the same throughout a run.
    using ProblemKey = std::tuple<std::string, ElementType, std::uint64_t>;

    void noteIfHost(const Result& row);

    std::vector<Batch> batches_;
    std::size_t batch_ = 0;
    std::size_t job_ = 0;
    std::size_t remaining_ = 0;
    std::map<ProblemKey, double> hostMedians_;
};

} // namespace kernelscope
