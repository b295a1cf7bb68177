#include "workers/campaign.hpp"

namespace kernelscope {

std::optional<Campaign::Assignment> FixedCampaign::next(const Route& machine) {
    for (std::size_t index = 0; index < batches_.size(); ++index) {
        if (const Batch& batch = batches_[index];
            batch.device.route == machine && given_[index] < batch.jobs.size()) {
            return Assignment{&batch.device, batch.jobs[given_[index]++]};
        }
    }
    return std::nullopt;
}

std::size_t FixedCampaign::remainingJobs(const Route& machine) const {
    std::size_t jobs = 0;
    for (std::size_t index = 0; index < batches_.size(); ++index) {
        jobs += batches_[index].device.route == machine ? batches_[index].jobs.size() - given_[index] : 0;
    }
    return jobs;
}

} // namespace kernelscope
