#include "analysis/telling_rows.hpp"

#include <algorithm>

namespace kernelscope {

std::optional<std::size_t> tellingRow(const std::deque<Result>& rows, std::span<const std::size_t> run) {
    const auto best = std::ranges::min_element(run, {}, [&](std::size_t index) {
        const Result& row = rows[index];
        return std::tuple(row.tuning != TuningRole::Winner, !isFailure(row.status), !isMeasured(row.status),
                          row.status == Status::Cancelled, row.device == hostDeviceName, ~row.size,
                          row.medianUs);
    });
    return best == run.end() ? std::nullopt : std::optional(*best);
}

std::optional<std::size_t> counterpartOf(const Result& row, const std::deque<Result>& rows,
                                         std::span<const std::size_t> baseline, bool areEdits) {
    const auto problemOf = [](const Result& each) {
        return std::tie(each.size, each.type, each.cache, each.copyBack);
    };
    const auto distanceOf = [&](const Result& each) {
        const bool isSameJob = !row.isOfSearch() && each.variant == row.variant &&
                               each.parameters == row.parameters && each.request() == row.request();
        return std::tuple(each.device != row.device, each.host != row.host, !isSameJob,
                          each.tuning != TuningRole::Winner, each.medianUs);
    };
    std::optional<std::size_t> closest;
    for (const std::size_t index : baseline) {
        const Result& each = rows[index];
        // A job file's parameters are ways to solve its problem, but a built-in case's are part of the
        // problem.
        const bool isSameProblem =
            problemOf(each) == problemOf(row) &&
            (areEdits ? each.device == row.device && each.host == row.host : each.caseName == row.caseName) &&
            each.otherSizes() == row.otherSizes() &&
            (row.isFromJobFile || (each.parameters == row.parameters && each.input == row.input));
        if (isSameProblem && isMeasured(each.status) && each.medianUs > 0 &&
            (!closest || distanceOf(each) < distanceOf(rows[*closest]))) {
            closest = index;
        }
    }
    return closest;
}

} // namespace kernelscope
