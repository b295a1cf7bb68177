#include "analysis/representative_rows.hpp"

#include <algorithm>

namespace kernelscope {
namespace {

/// Whether `other` solved the same problem as `row`, so that their times can be compared. `areEdits` is as in
/// counterpartOf().
bool solvesProblemOf(const Result& row, const Result& other, bool areEdits) {
    const auto problemOf = [](const Result& each) {
        return std::tie(each.size, each.type, each.cache, each.copyBack);
    };
    if (problemOf(other) != problemOf(row) || other.otherSizes() != row.otherSizes()) {
        return false;
    }
    // A job file's parameters are ways to solve its problem, but a built-in case's are part of the problem.
    if (!row.isFromJobFile && (other.parameters != row.parameters || other.input != row.input)) {
        return false;
    }
    if (areEdits) {
        return other.device == row.device && other.host == row.host;
    }
    return other.caseName == row.caseName;
}

} // namespace

std::optional<std::size_t> representativeRow(const std::deque<Result>& rows,
                                             std::span<const std::size_t> run) {
    if (run.empty()) {
        return std::nullopt;
    }
    // The row with the lowest key wins. The members of a key count in order, and false is lower than true, so
    // each says how the row falls short. Unsupported and cancelled rows count neither as failures nor as
    // measured, so they come last.
    return std::ranges::min(run, {}, [&](std::size_t index) {
        const Result& row = rows[index];
        const bool isWinner = row.tuning == TuningRole::Winner;
        const bool isCancelled = row.status == Status::Cancelled;
        const bool isHostBaseline = row.device == hostDeviceName;
        const std::uint64_t smallness = ~row.size; // The larger the size, the lower its complement.
        return std::tuple(!isWinner, !isFailure(row.status), !isMeasured(row.status), isCancelled,
                          isHostBaseline, smallness, row.medianUs);
    });
}

std::optional<std::size_t> counterpartOf(const Result& row, const std::deque<Result>& rows,
                                         std::span<const std::size_t> baseline, bool areEdits) {
    // A sort key that is lowest for the best counterpart. False is lower than true.
    const auto distanceOf = [&](const Result& each) {
        const bool isSameJob = !row.isOfSearch() && each.variant == row.variant &&
                               each.parameters == row.parameters &&
                               each.givenDispatch() == row.givenDispatch();
        return std::tuple(each.device != row.device, each.host != row.host, !isSameJob,
                          each.tuning != TuningRole::Winner, each.medianUs);
    };
    std::optional<std::size_t> closest;
    for (const std::size_t index : baseline) {
        const Result& each = rows[index];
        if (!isMeasured(each.status) || !(each.medianUs > 0) || !solvesProblemOf(row, each, areEdits)) {
            continue;
        }
        if (!closest || distanceOf(each) < distanceOf(rows[*closest])) {
            closest = index;
        }
    }
    return closest;
}

} // namespace kernelscope
