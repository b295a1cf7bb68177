#include "search/size_comparison.hpp"

#include <cmath>

namespace kernelscope {
namespace {

using Showings = std::map<CandidateKey, SizeComparison::Showing>;

/// A device's speed can drift between the search and the final, so only times from the same stage are
/// compared.
Showings showingsOf(const TuningOutcome& outcome, const Result& best) {
    Showings showings;
    const auto add = [&](const CandidateKey& candidate, const CandidateRun& run, double bestUs) {
        // One lucky time does not overturn a final, so nothing counts as faster than the winner.
        showings[candidate] = {run.launch, bestUs > 0 ? std::max(run.microseconds / bestUs, 1.0) : 1};
    };
    const auto& runs = outcome.insight.runs();
    const CandidateKey winner = CandidateKey::of(best);
    const double finalUs = best.medianUs.value_or(0);
    const double searchUs = runs.contains(winner) ? runs.at(winner).microseconds : finalUs;
    for (const auto& [candidate, run] : runs) {
        add(candidate, run, searchUs);
    }
    for (const auto* finalists : {&outcome.outrun, &outcome.tied}) {
        for (const Result& row : *finalists) {
            add(CandidateKey::of(row), CandidateRun::of(row), finalUs);
        }
    }
    add(winner, CandidateRun::of(best), finalUs);
    return showings;
}

/// `showings` has an entry for each size.
std::optional<SizeComparison::Overall> bestOverAll(std::span<const SizeComparison::Size> sizes,
                                                   std::span<const Showings> showings) {
    std::optional<SizeComparison::Overall> best;
    std::size_t bestWins = 0;
    for (const auto& [candidate, firstShowing] : showings.front()) {
        SizeComparison::Overall overall{candidate};
        std::size_t measured = 0;
        std::size_t wins = 0;
        double sumOfLogs = 0;
        for (; measured < sizes.size(); ++measured) {
            const std::optional<Result>& winner = sizes[measured].best;
            if (!winner || !showings[measured].contains(candidate)) {
                break;
            }
            const double loss = showings[measured].at(candidate).loss;
            sumOfLogs += std::log(loss);
            wins += CandidateKey::of(*winner) == candidate ? 1 : 0;
            overall.worstSize = loss > overall.worstLoss ? measured : overall.worstSize;
            overall.worstLoss = std::max(overall.worstLoss, loss);
        }
        overall.meanLoss = std::exp(sumOfLogs / real(sizes.size()));
        // Of two with the same loss, the one that won more sizes is better.
        if (measured == sizes.size() &&
            (!best || std::pair(overall.meanLoss, bestWins) < std::pair(best->meanLoss, wins))) {
            best = overall;
            bestWins = wins;
        }
    }
    return best;
}

} // namespace

std::vector<std::string> SizeComparison::Size::cells() const {
    if (!best) {
        return {formatParameters(sizes), "none", "", ""};
    }
    return {formatParameters(sizes), CandidateKey::of(*best).describe() + (hasWinner() ? "" : " (so far)"),
            formatTime(best->medianUs.value_or(0)), ofOverall ? formatLoss(ofOverall->loss) : ""};
}

SizeComparison SizeComparison::of(std::span<const ParameterList> problems,
                                  std::span<const TuningOutcome> outcomes) {
    SizeComparison comparison;
    std::vector<Showings> showings;
    showings.reserve(problems.size());
    for (const ParameterList& problem : problems) {
        Size& size = comparison.sizes.emplace_back(Size{problem});
        const auto outcome = std::ranges::find_if(outcomes, [&](const TuningOutcome& each) {
            const std::optional<Result>& best = each.best();
            return best && sizesOfProblem(*best) == problem;
        });
        size.best = outcome == outcomes.end() ? std::nullopt : outcome->best();
        showings.push_back(size.best ? showingsOf(*outcome, *size.best) : Showings());
    }
    comparison.overall = bestOverAll(comparison.sizes, showings);
    for (std::size_t index = 0; comparison.overall && index < showings.size(); ++index) {
        comparison.sizes[index].ofOverall = showings[index].at(comparison.overall->candidate);
    }
    return comparison;
}

bool SizeComparison::hasAnyBest() const {
    return std::ranges::any_of(sizes, [](const Size& size) { return size.best.has_value(); });
}

bool SizeComparison::isOfDeviceOf(const Result& row) const {
    return std::ranges::any_of(sizes,
                               [&](const Size& size) { return size.best && isSameDevice(*size.best, row); });
}

const Result* SizeComparison::bestFor(const Result& row) const {
    for (const Size& size : sizes) {
        if (size.best && size.sizes == sizesOfProblem(row)) {
            return &*size.best;
        }
    }
    return nullptr;
}

std::string SizeComparison::verdict() const {
    if (!overall) {
        return "No candidate was measured at every size, so none is best over all sizes.";
    }
    const std::string mean = formatLoss(overall->meanLoss);
    const std::string worst = formatLoss(overall->worstLoss);
    return fmt::format(
        "Best over all sizes{}: {}\nAgainst each size's winner, it is {}.",
        std::ranges::all_of(sizes, &Size::hasWinner) ? "" : " so far", overall->candidate.describe(),
        worst == formatLoss(1) ? worst
                               : fmt::format("{} on average, and at worst {} ({})", mean, worst,
                                             formatParameters(sizes[overall->worstSize].sizes)));
}

std::vector<SizeComparison> compareSizes(std::span<const SearchSpace> spaces,
                                         std::span<const TuningOutcome> outcomes) {
    std::vector<SizeComparison> comparisons;
    // The spaces of a device are next to each other.
    for (auto space = spaces.begin(); space != spaces.end() && space->ofJobFile;) {
        const SearchSpace& first = *space;
        std::vector<ParameterList> problems;
        for (; space != spaces.end() && space->device.isSameAs(first.device); ++space) {
            problems.push_back(parameterList(space->job.user().point.sizes));
        }
        std::vector<TuningOutcome> own;
        std::ranges::copy_if(outcomes, std::back_inserter(own), [&](const TuningOutcome& outcome) {
            return spaces[outcome.space].device.isSameAs(first.device);
        });
        comparisons.push_back(SizeComparison::of(problems, own));
        comparisons.back().device = first.device.label();
        comparisons.back().program = first.job.user().program;
    }
    return comparisons;
}

bool isSameDevice(const Result& one, const Result& other) {
    return mayNameOneDevice(one.device, other.device) && one.driver == other.driver &&
           (one.host != other.host || one.deviceIndex == other.deviceIndex);
}

ParameterList sizesOfProblem(const Result& row) {
    // A row from before named sizes has only its size, which was n.
    return row.identity.empty() && row.sizes.empty() ? ParameterList{{mainSizeName, fmt::to_string(row.size)}}
                                                     : row.sizes;
}

} // namespace kernelscope
