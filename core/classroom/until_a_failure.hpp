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
            // A grade does not show the percentage of the copy rate, so skip the copy that would measure it.
            assignment->job.method.readsCopyRate = false;
        }
        return assignment;
    }

    std::vector<Result> digest(const Route& machine, Result row) override {
        // A RunCampaign would turn a failed paired run into a mere note. But a student's kernel that hangs
        // only now and then must not pass, so a failed row bypasses the base class and is returned as it is.
        if (isFailure(row.status)) {
            hasFailed_ = true;
            return {row};
        }
        std::vector<Result> rows = Base::digest(machine, row);
        // An unsupported, cancelled or unchecked row is no failure to isFailure(), but does not pass either.
        hasFailed_ = !rows.empty() && rows.back().status != Status::Passed;
        return rows;
    }

private:
    bool hasFailed_ = false;
};

} // namespace kernelscope
