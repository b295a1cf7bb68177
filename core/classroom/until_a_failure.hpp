#pragma once

#include "workers/campaign.hpp"

namespace kernelscope {

/// Makes a campaign fit for grading: it ends with the first row that does not pass, and that row comes last.
template <std::derived_from<Campaign> Base>
class UntilAFailure : public Base {
public:
    using Base::Base;

    std::optional<Campaign::Assignment> next(const Route& machine) override {
        if (hasFailed_) {
            return std::nullopt;
        }
        auto assignment = Base::next(machine);
        if (assignment) {
            // A grade shows no share of the copy rate, so no copy need run beside each job.
            assignment->job.method.readsCopyRate = false;
        }
        return assignment;
    }

    std::vector<Result> digest(const Route& machine, Result row) override {
        // A RunCampaign would turn a failed paired run into a mere note. But an answer that hangs only now
        // and then must not pass, so every failure is published.
        if (isFailure(row.status)) {
            hasFailed_ = true;
            return {row};
        }
        std::vector<Result> rows = Base::digest(machine, row);
        hasFailed_ = !rows.empty() && rows.back().status != Status::Passed;
        return rows;
    }

private:
    bool hasFailed_ = false;
};

} // namespace kernelscope
