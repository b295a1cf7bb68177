#include "workers/campaign.hpp"

namespace kernelscope {

FixedCampaign::FixedCampaign(std::vector<Batch> batches, std::span<const Result> earlier)
    : batches_(std::move(batches)) {
    // The baseline goes first, so that every other row can be set against it as it is written.
    if (const auto host =
            std::ranges::find_if(batches_, [](const Batch& batch) { return batch.device.isHost; });
        host != batches_.end()) {
        std::rotate(batches_.begin(), host, std::next(host));
    }
    for (const Batch& batch : batches_) {
        remaining_ += batch.jobs.size();
    }
    for (const Result& row : earlier) {
        noteIfHost(row);
    }
}

std::optional<Campaign::Assignment> FixedCampaign::next() {
    for (; batch_ < batches_.size(); ++batch_, job_ = 0) {
        if (Batch& batch = batches_[batch_]; job_ < batch.jobs.size()) {
            --remaining_;
            return Assignment{&batch.device, batch.jobs[job_++]};
        }
    }
    return std::nullopt;
}

void FixedCampaign::noteIfHost(const Result& row) {
    if (row.device == hostDeviceName && row.medianUs) {
        hostMedians_[{row.caseName, row.type, row.size}] = *row.medianUs;
    }
}

std::vector<Result> FixedCampaign::digest(Result row) {
    noteIfHost(row);
    if (const auto host = hostMedians_.find({row.caseName, row.type, row.size});
        host != hostMedians_.end() && row.medianUs > 0) {
        row.hostSpeedup = host->second / row.medianUs.value_or(1);
    }
    return {std::move(row)};
}

} // namespace kernelscope
