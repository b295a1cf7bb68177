#include "paired/pooling.hpp"

#include <functional>

namespace kernelscope {
namespace {

/// An estimate over rounds is a geometric mean that leaves out this share of the highest values, and of the
/// lowest. The share is small, since rounds are few and each is a median already.
constexpr double trimmedShareOfRounds = 0.1;

/// The trimmed estimate of one figure over the rounds. `figure` is a member of Result, such as `medianUs`.
/// Empty unless the figure is above 0 in every round.
std::optional<Estimate> estimateOverRounds(std::span<const Result> rounds, const auto& figure) {
    std::vector<double> values;
    for (const Result& round : rounds) {
        const double value = std::invoke(figure, round).value_or(0);
        if (!(value > 0)) {
            return std::nullopt;
        }
        values.push_back(value);
    }
    return trimmedEstimate(values, trimmedShareOfRounds);
}

/// Whether the condition holds for at least half of the rounds.
bool holdsForMost(std::span<const Result> rounds, const auto& condition) {
    return 2 * std::ranges::count_if(rounds, condition) >= std::ssize(rounds);
}

/// Sets what `row` reports about disturbances. One that affects only a few rounds hardly moves the result, so
/// the row reports what most rounds saw. The exception is throttling, which is reported if any round saw it.
void poolDisturbances(std::span<const Result> rounds, Result& row) {
    // `unsteady.percentOfCopy` is a flag. It says that the device's copy rate changed so much during the
    // samples that the row's percentage of that rate is unreliable.
    row.unsteady.percentOfCopy =
        holdsForMost(rounds, [](const Result& round) { return round.unsteady.percentOfCopy; });
    const bool hadOtherProcesses =
        holdsForMost(rounds, [](const Result& round) { return round.otherProcesses > 0U; });
    for (const Result& round : rounds) {
        if (row.throttling.empty()) {
            row.throttling = round.throttling;
        }
        // If most rounds shared the GPU, report the highest count of other processes, and otherwise the
        // lowest.
        if (hadOtherProcesses) {
            row.otherProcesses = std::max(row.otherProcesses, round.otherProcesses);
        } else {
            row.otherProcesses = std::min(row.otherProcesses, round.otherProcesses);
        }
    }
}

} // namespace

Result withAllSamples(std::span<const Result> rounds) {
    Timing timing;
    for (const Result& round : rounds) {
        if (!round.timing) {
            return round;
        }
        const std::vector<double>& samplesUs = round.timing->samplesUs;
        timing.samplesUs.insert(timing.samplesUs.end(), samplesUs.begin(), samplesUs.end());
    }
    // The fields that are not computed from the samples come from the round with the middle time.
    std::vector<Result> byTime(rounds.begin(), rounds.end());
    std::ranges::sort(byTime, {}, &Result::medianUs);
    Result row = byTime[byTime.size() / 2];
    timing.launches = row.timing->launches; // when each launch of a typical sample started and ended
    // A row does not store the device's copy rate, but only its own throughput as a percentage of that rate.
    // The new samples change the throughput, so the rate is worked out first and set again afterwards.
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
        // A job gets no more rounds after one has failed, so this is the row of the last round.
        row.addNote(fmt::format("this was round {}; the earlier ones ran well", rounds.size()));
        return row;
    }
    if (const auto median = estimateOverRounds(rounds, &Result::medianUs)) {
        row.setMedian(*median, IntervalKind::Rounds);
    }
    if (const auto copyRate = estimateOverRounds(rounds, &Result::copyRate)) {
        row.setCopyRate(copyRate->value);
    }
    poolDisturbances(rounds, row);
    return row;
}

} // namespace kernelscope
