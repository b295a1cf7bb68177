#include "search/search_in_rows.hpp"

namespace kernelscope {
namespace {

/// Updates `search` with its next row, whose index among all rows is `index`.
void addSearchRow(const Result& row, std::size_t index, SearchInRows& search) {
    TuningOutcome& outcome = search.outcome;
    // Candidate and Dropped are the roles of the search itself. Dropped means so slow that it got only a few
    // samples. The other rows are from the confirmation, which times the best candidates again.
    const bool isFinalist = row.tuning != TuningRole::Candidate && row.tuning != TuningRole::Dropped;
    if (isFinalist) {
        outcome.addFinalist(row);
        if (row.tuning == TuningRole::Winner) {
            search.leadingRow = index;
        }
        return;
    }
    if (row.status == Status::Unsupported) {
        return; // A candidate that the device refuses does not count as tried.
    }
    search.tried.push_back(index);
    outcome.triedCount = search.tried.size();
    if (!isMeasured(row.status)) {
        return;
    }
    outcome.insight.add(row, outcome.triedCount);
    const bool isFastestSoFar = !outcome.bestSoFar || row.medianUs < outcome.bestSoFar->medianUs;
    if (!outcome.winner && isFastestSoFar) {
        outcome.bestSoFar = row;
        search.leadingRow = index;
    }
}

} // namespace

SearchesInRows SearchesInRows::around(const Result& row, const std::deque<Result>& rows,
                                      std::span<const std::size_t> indices) {
    const auto isOfSameJobAndDevice = [&](const Result& each) {
        return isOfJobSearch(each) && isSameDevice(each, row) && each.caseName == row.caseName &&
               each.source == row.source;
    };
    SearchesInRows found;
    // Each combination of the job file's sizes has a search of its own. This maps it to the position of that
    // search in `found.searches`.
    std::map<ParameterList, std::size_t> bySizes;
    for (const std::size_t index : indices) {
        if (const Result& each = rows[index]; isOfSameJobAndDevice(each)) {
            const auto [entry, isNew] = bySizes.try_emplace(sizesOfProblem(each), bySizes.size());
            if (isNew) {
                found.searches.push_back({.leadingRow = index});
            }
            addSearchRow(each, index, found.searches[entry->second]);
        }
    }
    found.chosen = bySizes[sizesOfProblem(row)];
    return found;
}

SizeComparison SearchesInRows::compared(const std::deque<Result>& rows) const {
    std::vector<ParameterList> problems;
    std::vector<TuningOutcome> outcomes;
    for (const SearchInRows& search : searches) {
        problems.push_back(sizesOfProblem(rows[search.leadingRow]));
        outcomes.push_back(search.outcome);
    }
    SizeComparison comparison = SizeComparison::of(problems, outcomes);
    comparison.device = rows[searches.front().leadingRow].device;
    return comparison;
}

} // namespace kernelscope
