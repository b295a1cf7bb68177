#include "workers/campaign.hpp"

#include "model/device_selection.hpp"

namespace kernelscope {

FixedCampaign::FixedCampaign(std::vector<Batch> batches, std::span<const Result> earlier)
    : batches_(std::move(batches)) {
    // Run the host baseline first, so that each later row has its speed-up by the time it is written.
    for (auto first = batches_.begin(), batch = first; batch != batches_.end(); ++batch) {
        if (batch->device.isHost) {
            std::rotate(first++, batch, std::next(batch));
        }
    }
    given_.resize(batches_.size());
    for (const Result& row : earlier) {
        noteIfHost(row);
    }
}

std::vector<DeviceInfo> FixedCampaign::machines() const {
    std::vector<DeviceInfo> devices;
    std::ranges::transform(batches_, std::back_inserter(devices), &Batch::device);
    std::vector<DeviceInfo> firstOfEach;
    for (const std::vector<DeviceInfo>& machine : byMachine(devices)) {
        firstOfEach.push_back(machine.front());
    }
    return firstOfEach;
}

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

void FixedCampaign::noteIfHost(const Result& row) {
    if (row.device == hostDeviceName && row.medianUs) {
        hostMedians_[{row.host, row.caseName, row.type, row.size}] = *row.medianUs;
    }
}

std::vector<Result> FixedCampaign::digest(const Route& /*machine*/, Result row) {
    noteIfHost(row);
    if (const auto host = hostMedians_.find({row.host, row.caseName, row.type, row.size});
        host != hostMedians_.end() && row.medianUs > 0) {
        row.hostSpeedup = host->second / row.medianUs.value_or(1);
    }
    return {std::move(row)};
}

} // namespace kernelscope
