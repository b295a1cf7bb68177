#pragma once

#include "search/tuner.hpp"
#include "workers/campaign.hpp"

namespace kernelscope {

/// Tunes one space after another on each machine.
class TuningCampaign : public Campaign {
public:
    TuningCampaign(std::vector<SearchSpace> spaces, const SearchRules& rules);

    /// Returns those rows of an interrupted run that belong to these searches, which then go on from there.
    std::vector<Result> recall(std::span<const Result> rows);

    [[nodiscard]] std::vector<DeviceInfo> machines() const override;
    std::optional<Assignment> next(const Route& machine) override;
    std::vector<Result> digest(const Route& machine, Result row) override {
        return shares_.at(machine).tuner->digest(std::move(row));
    }
    [[nodiscard]] std::size_t remainingJobs(const Route& machine) const override;

    [[nodiscard]] const std::vector<SearchSpace>& spaces() const { return spaces_; }
    /// The outcomes of the spaces that have finished, and then of those that are under way.
    [[nodiscard]] std::vector<TuningOutcome> outcomes() const;
    /// The best time and the time left of the searches that are under way.
    [[nodiscard]] std::string progress() const;

private:
    struct Share {
        std::deque<const SearchSpace*> spaces; ///< The first one is being tuned.
        std::unique_ptr<Tuner> tuner;
    };

    std::vector<SearchSpace> spaces_;
    SearchRules rules_;
    std::map<const SearchSpace*, std::vector<std::pair<std::size_t, Result>>> recalled_;
    std::map<Route, Share> shares_;
    std::vector<TuningOutcome> outcomes_;
};

} // namespace kernelscope
