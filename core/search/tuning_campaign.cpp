#include "search/tuning_campaign.hpp"

namespace kernelscope {

TuningCampaign::TuningCampaign(std::vector<SearchSpace> spaces, bool isExhaustive)
    : spaces_(std::move(spaces)), isExhaustive_(isExhaustive) {
    for (const SearchSpace& space : spaces_) {
        shares_[space.device.route].spaces.push_back(&space);
    }
}

std::vector<DeviceInfo> TuningCampaign::machines() const {
    std::vector<DeviceInfo> devices;
    for (const auto& [route, share] : shares_) {
        if (!share.spaces.empty()) {
            devices.push_back(share.spaces.front()->device);
        }
    }
    return devices;
}

std::optional<Campaign::Assignment> TuningCampaign::next(const Route& machine) {
    for (auto& [waiting, tuner] = shares_.at(machine); !waiting.empty(); waiting.pop_front()) {
        const SearchSpace& space = *waiting.front();
        if (!tuner) {
            tuner = std::make_unique<Tuner>(space, isExhaustive_);
        }
        if (auto job = tuner->next()) {
            // Devices are compared by address, so use one pointer per device for all of its spaces.
            const auto first = std::ranges::find_if(
                spaces_, [&](const SearchSpace& each) { return each.device.isSameAs(space.device); });
            return Assignment{&first->device, std::move(*job)};
        }
        outcomes_.push_back(std::exchange(tuner, nullptr)->outcome());
    }
    return std::nullopt;
}

std::size_t TuningCampaign::remainingJobs(const Route& machine) const {
    constexpr std::size_t usualJobs = 80;
    const auto& [waiting, tuner] = shares_.at(machine);
    std::size_t jobs = tuner ? tuner->remainingJobs() : 0;
    for (std::size_t index = tuner ? 1 : 0; index < waiting.size(); ++index) {
        jobs += isExhaustive_ ? waiting[index]->candidates.size() : usualJobs;
    }
    return jobs;
}

} // namespace kernelscope
