#include "search/size_comparison.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// How each measured candidate did at one size. Its loss there is its time divided by the winner's.
using Performances = std::map<CandidateKey, SizeComparison::Performance>;

SizeComparison::Performance performanceOf(const CandidateRun& run, double winnerUs) {
    SizeComparison::Performance performance{.launch = run.launch};
    if (winnerUs > 0) {
        // A single lucky time must not overturn the confirmation, so no candidate counts as faster than the
        // winner.
        performance.loss = std::max(run.microseconds / winnerUs, 1.0);
    }
    return performance;
}

/// The loss of each candidate of one search against `best`. After the search, a confirmation times the best
/// candidates (the finalists) again. A device's speed can drift in between, so each time is compared with the
/// winner's time from the same stage.
Performances performancesOf(const TuningOutcome& outcome, const Result& best) {
    const auto& runs = outcome.insight.runs();
    const CandidateKey winner = CandidateKey::of(best);
    const double confirmedUs = best.medianUs.value_or(0);
    // The winner's time during the search. A winner that came from another size was timed only in the
    // confirmation, so that time has to serve.
    double searchUs = confirmedUs;
    if (runs.contains(winner)) {
        searchUs = runs.at(winner).microseconds;
    }

    Performances performances;
    for (const auto& [candidate, run] : runs) {
        performances[candidate] = performanceOf(run, searchUs);
    }
    // The confirmation's times are more reliable, and replace those from the search.
    for (const auto* finalists : {&outcome.slower, &outcome.tied}) {
        for (const Result& row : *finalists) {
            performances[CandidateKey::of(row)] = performanceOf(CandidateRun::of(row), confirmedUs);
        }
    }
    performances[winner] = performanceOf(CandidateRun::of(best), confirmedUs);
    return performances;
}

/// The candidate's mean and worst loss over all sizes. Empty unless it was measured at every size.
std::optional<SizeComparison::Overall> lossesOf(const CandidateKey& candidate,
                                                std::span<const Performances> bySize) {
    SizeComparison::Overall overall{candidate};
    double sumOfLogs = 0;
    for (std::size_t size = 0; size < bySize.size(); ++size) {
        const auto found = bySize[size].find(candidate);
        if (found == bySize[size].end()) {
            return std::nullopt;
        }
        const double loss = found->second.loss;
        sumOfLogs += std::log(loss);
        if (loss > overall.worstLoss) {
            overall.worstLoss = loss;
            overall.worstSize = size;
        }
    }
    overall.meanLoss = std::exp(sumOfLogs / real(bySize.size()));
    return overall;
}

std::size_t countWins(const CandidateKey& candidate, std::span<const SizeComparison::Size> sizes) {
    std::size_t wins = 0;
    for (const SizeComparison::Size& size : sizes) {
        if (size.best && CandidateKey::of(*size.best) == candidate) {
            ++wins;
        }
    }
    return wins;
}

/// The candidate with the lowest mean loss. It must have been measured at every size, so it is enough to go
/// through those of the first size.
std::optional<SizeComparison::Overall> bestOverAll(std::span<const SizeComparison::Size> sizes,
                                                   std::span<const Performances> bySize) {
    std::optional<SizeComparison::Overall> best;
    std::size_t bestWins = 0;
    for (const auto& [candidate, performance] : bySize.front()) {
        const std::optional<SizeComparison::Overall> overall = lossesOf(candidate, bySize);
        if (!overall) {
            continue;
        }
        const std::size_t wins = countWins(candidate, sizes);
        // Of two with the same loss, the one that won more sizes is better.
        if (!best || overall->meanLoss < best->meanLoss ||
            (overall->meanLoss == best->meanLoss && wins > bestWins)) {
            best = overall;
            bestWins = wins;
        }
    }
    return best;
}

/// Compares the sizes of all spaces that have the same device as `first`.
SizeComparison compareOnDeviceOf(const SearchSpace& first, const SearchSpaces& spaces,
                                 std::span<const TuningOutcome> outcomes) {
    const DeviceInfo& device = first.device();
    std::vector<ParameterList> problems;
    for (const std::shared_ptr<const SearchSpace>& space : spaces) {
        if (space->device().isSameAs(device)) {
            problems.push_back(Result::of(space->problemJob(), device).sizes);
        }
    }
    std::vector<TuningOutcome> own;
    for (const TuningOutcome& outcome : outcomes) {
        if (spaces[outcome.space]->device().isSameAs(device)) {
            own.push_back(outcome);
        }
    }
    SizeComparison comparison = SizeComparison::of(problems, own);
    comparison.device = device.label();
    comparison.program = first.program();
    return comparison;
}

} // namespace

std::vector<std::string> SizeComparison::Size::cells() const {
    if (!best) {
        return {formatParameters(sizes), "none", "", ""};
    }
    std::string winner = CandidateKey::of(*best).describe();
    if (!hasWinner()) {
        winner += " (so far)";
    }
    std::string loss;
    if (ofOverall) {
        loss = formatLoss(ofOverall->loss);
    }
    return {formatParameters(sizes), winner, formatTime(best->medianUs.value_or(0)), loss};
}

SizeComparison SizeComparison::of(std::span<const ParameterList> problems,
                                  std::span<const TuningOutcome> outcomes) {
    SizeComparison comparison;
    std::vector<Performances> bySize(problems.size());
    // First find each size's best row and the losses against it. The best over all sizes follows from those.
    for (std::size_t index = 0; index < problems.size(); ++index) {
        Size size{problems[index]};
        for (const TuningOutcome& outcome : outcomes) {
            const std::optional<Result>& best = outcome.best();
            if (best && sizesOfProblem(*best) == size.sizes) {
                size.best = best;
                bySize[index] = performancesOf(outcome, *best);
                break;
            }
        }
        comparison.sizes.push_back(std::move(size));
    }
    const std::optional<Overall> best = bestOverAll(comparison.sizes, bySize);
    if (best) {
        for (std::size_t index = 0; index < bySize.size(); ++index) {
            comparison.sizes[index].ofOverall = bySize[index].at(best->candidate);
        }
    }
    comparison.overall = best;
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
    std::string title = "Best over all sizes";
    if (!std::ranges::all_of(sizes, &Size::hasWinner)) {
        title += " so far";
    }
    std::string losses = formatLoss(overall->worstLoss);
    const bool isAsFastEverywhere = losses == formatLoss(1);
    if (!isAsFastEverywhere) {
        losses = fmt::format("{} on average, and at worst {} ({})", formatLoss(overall->meanLoss), losses,
                             formatParameters(sizes[overall->worstSize].sizes));
    }
    return fmt::format("{}: {}\nAgainst each size's winner, it is {}.", title, overall->candidate.describe(),
                       losses);
}

std::vector<SizeComparison> compareSizes(const SearchSpaces& spaces,
                                         std::span<const TuningOutcome> outcomes) {
    std::vector<SizeComparison> comparisons;
    const SearchSpace* previous = nullptr;
    for (const std::shared_ptr<const SearchSpace>& space : spaces) {
        // The spaces of a device are next to each other.
        const bool isNewDevice = previous == nullptr || !previous->device().isSameAs(space->device());
        // Sizes can be compared only if they have the same candidates, which is so only for a job file.
        if (isNewDevice && space->traits().sharesCandidatesAcrossSizes) {
            comparisons.push_back(compareOnDeviceOf(*space, spaces, outcomes));
        }
        previous = space.get();
    }
    return comparisons;
}

bool isSameDevice(const Result& one, const Result& other) {
    // On one host, two devices of the same name and driver are still two devices, which their indices tell.
    return mayNameOneDevice(one.device, other.device) && one.driver == other.driver &&
           (one.host != other.host || one.deviceIndex == other.deviceIndex);
}

ParameterList sizesOfProblem(const Result& row) {
    // A row that was stored before job files had named sizes has only its size, which was n. A newer row may
    // lack named sizes too, but has an `identity`, the hash of its job.
    if (row.identity.empty() && row.sizes.empty()) {
        return {{mainSizeName, fmt::to_string(row.size)}};
    }
    return row.sizes;
}

} // namespace kernelscope
