#pragma once

#include "search/tuner.hpp"
#include "workers/campaign.hpp"

namespace kernelscope {

/// Tunes one space after another on each machine.
class TuningCampaign : public Campaign {
public:
    TuningCampaign(std::vector<SearchSpace> spaces, bool isExhaustive);

    [[nodiscard]] std::vector<DeviceInfo> machines() const override;
    std::optional<Assignment> next(const Route& machine) override;
    std::vector<Result> digest(const Route& machine, Result row) override {
        return shares_.at(machine).tuner->digest(std::move(row));
    }
    [[nodiscard]] std::size_t remainingJobs(const Route& machine) const override;

    [[nodiscard]] const std::vector<SearchSpace>& spaces() const { return spaces_; }
    /// The outcomes of the spaces that have finished.
    [[nodiscard]] const std::vector<TuningOutcome>& outcomes() const { return outcomes_; }

private:
    struct Share {
        std::deque<const SearchSpace*> spaces; ///< The first one is being tuned.
        std::unique_ptr<Tuner> tuner;
    };

    std::vector<SearchSpace> spaces_;
    bool isExhaustive_;
    std::map<Route, Share> shares_;
    std::vector<TuningOutcome> outcomes_;
};

} // namespace kernelscope
