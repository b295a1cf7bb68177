#include "paired/pooling.hpp"

#include <functional>

namespace kernelscope {
namespace {

/// Empty unless every round has a figure above 0.
std::optional<Estimate> estimateOf(std::span<const Result> rounds, const auto& figure) {
    std::vector<double> values;
    std::ranges::transform(rounds, std::back_inserter(values),
                           [&](const Result& round) { return std::invoke(figure, round).value_or(0); });
    return std::ranges::min(values) > 0 ? std::optional(estimateOverRounds(values)) : std::nullopt;
}

} // namespace

// Rounds are few, and each is a median already, so only one in ten is left out at each end.
Estimate estimateOverRounds(std::span<const double> values, double confidence) {
    return trimmedEstimate(values, 0.1, confidence);
}

Result withAllSamples(std::span<const Result> rounds) {
    if (const auto failed = std::ranges::find(rounds, nullptr, &Result::timing); failed != rounds.end()) {
        return *failed;
    }
    std::vector<Result> byTime(rounds.begin(), rounds.end());
    std::ranges::sort(byTime, {}, &Result::medianUs);
    Result row = byTime[byTime.size() / 2];
    Timing timing{{}, row.timing->launches};
    for (const Result& round : rounds) {
        std::ranges::copy(round.timing->samplesUs, std::back_inserter(timing.samplesUs));
    }
    const auto copyRate = row.copyRate();
    row.setTiming(std::move(timing), row.bytes);
    row.setCopyRate(copyRate);
    row.timestamp = rounds.back().timestamp;
    return row;
}

Result overRounds(std::span<const Result> rounds) {
    if (rounds.size() == 1) {
        return rounds.front();
    }
    Result row = withAllSamples(rounds);
    row.rounds = rounds.size();
    if (!row.timing) {
        row.addNote(fmt::format("this was round {}; the earlier ones ran well", rounds.size()));
        return row;
    }
    if (const auto median = estimateOf(rounds, &Result::medianUs)) {
        row.setMedian(*median, IntervalKind::Rounds);
    }
    if (const auto copyRate = estimateOf(rounds, &Result::copyRate)) {
        row.setCopyRate(copyRate->value);
    }
    // What disturbs only a few rounds hardly moves the result.
    const auto holdsForMost = [&](const auto& condition) {
        return 2 * std::ranges::count_if(rounds, condition) >= std::ssize(rounds);
    };
    row.unsteady.percentOfCopy =
        holdsForMost([](const Result& round) { return round.unsteady.percentOfCopy; });
    const bool wasShared = holdsForMost([](const Result& round) { return round.otherProcesses > 0U; });
    for (const Result& round : rounds) {
        row.throttling = row.throttling.empty() ? round.throttling : row.throttling;
        row.otherProcesses = wasShared ? std::max(row.otherProcesses, round.otherProcesses)
                                       : std::min(row.otherProcesses, round.otherProcesses);
    }
    return row;
}

} // namespace kernelscope
