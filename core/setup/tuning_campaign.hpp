#pragma once

#include "analysis/tuner.hpp"
#include "workers/campaign.hpp"

namespace kernelscope {

/// Tunes one space after another.
class TuningCampaign : public Campaign {
public:
    TuningCampaign(std::vector<SearchSpace> spaces, bool isExhaustive);

    std::optional<Assignment> next() override;
    std::vector<Result> digest(Result row) override { return tuner_->digest(std::move(row)); }
    [[nodiscard]] std::size_t remainingJobs() const override;

    [[nodiscard]] const std::vector<SearchSpace>& spaces() const { return spaces_; }
    /// Of the spaces that are done.
    [[nodiscard]] const std::vector<TuningOutcome>& outcomes() const { return outcomes_; }

private:
    std::vector<SearchSpace> spaces_;
    bool isExhaustive_;
    std::unique_ptr<Tuner> tuner_;
    std::vector<TuningOutcome> outcomes_;
};

} // namespace kernelscope
