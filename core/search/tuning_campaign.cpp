#include "search/tuning_campaign.hpp"

#include "analysis/job_key.hpp"
#include "base/limits.hpp"

namespace kernelscope {
namespace {

/// The candidates that the rows may stand for, by requestKey().
std::map<std::string, std::size_t> candidatesByKey(const SearchSpace& space, std::span<const Result> rows) {
    std::map<std::string, std::size_t> byKey;
    const auto add = [&](std::size_t candidate) {
        byKey[requestKey(Result::of(space.jobOf(candidate), space.device))] = candidate;
    };
    for (std::size_t candidate = 0; candidate < space.candidates.size(); ++candidate) {
        add(candidate);
    }
    for (const Result& row : space.ofJobFile ? rows : std::span<const Result>()) {
        std::ranges::for_each(space.ofJobFile->candidatesLike(row), add);
    }
    return byKey;
}

/// The source, the data and the device must be the same as well.
bool isResultOf(const Result& row, const SearchSpace& space, std::size_t candidate) {
    Batch batch{space.device, {space.jobOf(candidate)}};
    return !removeFinishedJobs(std::span(&batch, 1), std::span(&row, 1)).empty();
}

} // namespace

TuningCampaign::TuningCampaign(std::vector<SearchSpace> spaces, const SearchRules& rules)
    : spaces_(std::move(spaces)), rules_(rules) {
    for (const SearchSpace& space : spaces_) {
        shares_[space.device.route].spaces.push_back(&space);
    }
}

std::vector<Result> TuningCampaign::recall(std::span<const Result> rows) {
    std::vector<Result> own;
    for (const SearchSpace& space : std::span(spaces_).first(rows.empty() ? 0 : spaces_.size())) {
        const auto byKey = candidatesByKey(space, rows);
        for (const Result& row : rows) {
            const auto found = byKey.find(requestKey(row));
            if (row.isOfSearch() && found != byKey.end() && isResultOf(row, space, found->second)) {
                recalled_[&space].emplace_back(found->second, row);
                own.push_back(row);
            }
        }
    }
    return own;
}

std::vector<TuningOutcome> TuningCampaign::outcomes() const {
    std::vector<TuningOutcome> all = outcomes_;
    for (const auto& [route, share] : shares_) {
        if (share.tuner) {
            all.push_back(share.tuner->outcomeSoFar());
        }
    }
    return all;
}

std::string TuningCampaign::progress() const {
    std::vector<std::string> parts;
    for (const auto& [route, share] : shares_) {
        if (std::string text = share.tuner ? share.tuner->progress() : ""; !text.empty()) {
            parts.push_back(std::move(text));
        }
    }
    return fmt::to_string(fmt::join(parts, "; "));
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
            tuner = std::make_unique<Tuner>(space, rules_);
            for (const auto& [candidate, row] : recalled_[&space]) {
                tuner->recall(candidate, row);
            }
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
        jobs += std::min(waiting[index]->viableCount(),
                         budgetFor(*waiting[index], rules_)
                             .candidates.value_or(rules_.isExhaustive ? maxJobs : usualJobs));
    }
    return jobs;
}

} // namespace kernelscope
