#include "workers/campaign.hpp"

namespace kernelscope {

std::optional<Campaign::Assignment> FixedCampaign::next(const Route& machine) {
    for (std::size_t index = 0; index < batches_.size(); ++index) {
        const Batch& batch = batches_[index];
        if (batch.device.route == machine && assignedCounts_[index] < batch.jobs.size()) {
            const Job& job = batch.jobs[assignedCounts_[index]];
            ++assignedCounts_[index];
            return Assignment{&batch.device, job};
        }
    }
    return std::nullopt;
}

std::size_t FixedCampaign::remainingJobs(const Route& machine) const {
    std::size_t jobs = 0;
    for (std::size_t index = 0; index < batches_.size(); ++index) {
        const Batch& batch = batches_[index];
        if (batch.device.route == machine) {
            jobs += batch.jobs.size() - assignedCounts_[index];
        }
    }
    return jobs;
}

} // namespace kernelscope
