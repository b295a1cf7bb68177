#pragma once

#include "workers/campaign.hpp"

namespace kernelscope {

/// Makes a campaign fit for grading: it ends with the first row that does not pass, and that row comes last.
template <std::derived_from<Campaign> Base>
class UntilAFailure : public Base {
public:
    using Base::Base;

    std::optional<Campaign::Assignment> next(const Route& machine) override {
        auto assignment = hasFailed_ ? std::nullopt : Base::next(machine);
        if (assignment) {
            // A grade shows no share of the copy rate, so no copy need run beside each job.
            assignment->job.method.readsCopyRate = false;
        }
        return assignment;
    }

    std::vector<Result> digest(const Route& machine, Result row) override {
        // A run only notes that a race has failed, but an answer that hangs now and then must not pass.
        auto rows = isFailure(row.status) ? std::vector{row} : Base::digest(machine, row);
        hasFailed_ = !rows.empty() && rows.back().status != Status::Passed;
        return rows;
    }

private:
    bool hasFailed_ = false;
};

} // namespace kernelscope
