#include "setup/tuning_campaign.hpp"

namespace kernelscope {

TuningCampaign::TuningCampaign(std::vector<SearchSpace> spaces, bool isExhaustive)
    : spaces_(std::move(spaces)), isExhaustive_(isExhaustive) {}

std::optional<Campaign::Assignment> TuningCampaign::next() {
    while (outcomes_.size() < spaces_.size()) {
        const SearchSpace& space = spaces_[outcomes_.size()];
        if (!tuner_) {
            tuner_ = std::make_unique<Tuner>(space, isExhaustive_);
        }
        if (auto job = tuner_->next()) {
            // One address for each device, so that its spaces share a worker.
            const auto first = std::ranges::find_if(
                spaces_, [&](const SearchSpace& each) { return each.device.index == space.device.index; });
            return Assignment{&first->device, std::move(*job)};
        }
        outcomes_.push_back(std::exchange(tuner_, nullptr)->outcome());
    }
    return std::nullopt;
}

std::size_t TuningCampaign::remainingJobs() const {
    constexpr std::size_t usualJobs = 80;
    std::size_t jobs = tuner_ ? tuner_->remainingJobs() : 0;
    for (std::size_t index = outcomes_.size() + 1; index < spaces_.size(); ++index) {
        jobs += isExhaustive_ ? spaces_[index].candidates.size() : usualJobs;
    }
    return jobs;
}

} // namespace kernelscope
