#include "measure/sampling.hpp"

#include "base/limits.hpp"
#include "measure/stopwatch.hpp"
#include "model/paired_comparison.hpp"
#include "model/statistics.hpp"

namespace kernelscope {
namespace {

// Unless the method says otherwise, sampling takes `usualMinimum` samples, and then goes on until the median
// is steady or the budget is spent.
constexpr std::size_t usualMinimum = 10;
constexpr double steadyWidth = 0.005; // the confidence interval's width divided by the median
constexpr double budgetSeconds = 0.1;

// A slow kernel gets fewer samples: once `slowSeconds` have passed, `slowMinimum` are enough.
constexpr std::size_t slowMinimum = 3;
constexpr double slowSeconds = 2;

// Limits on the times of single commands, which are stored while sampling.
constexpr std::size_t mostSamplesWithSpans = 1000;
constexpr std::size_t mostSpans = 100'000;

/// Whether all samples exceed the limit, which a search sets to give up on slow candidates early. While there
/// are only a few, they could be outliers, so they must exceed it fourfold.
bool isHopeless(const std::vector<double>& samples, double limitUs) {
    const double limit = samples.size() < slowMinimum ? 4 * limitUs : limitUs;
    return !samples.empty() && std::ranges::all_of(samples, [&](double sample) { return sample > limit; });
}

bool isSteady(const std::vector<double>& samples) {
    const Summary summary = summarise(samples);
    return summary.interval && summary.interval->high - summary.interval->low <= steadyWidth * summary.median;
}

/// Whether the spans of one more sample may be stored. A Span is the start and duration of one command within
/// a sample.
bool canStoreMoreSpans(const std::vector<std::vector<Span>>& spansOfSamples) {
    if (spansOfSamples.empty()) {
        return true;
    }
    return spansOfSamples.size() < mostSamplesWithSpans &&
           spansOfSamples.size() * spansOfSamples.front().size() < mostSpans;
}

/// Whether a paired run may stop after `seconds`. A count of samples or a duration in the method decides
/// that. Otherwise it stops when the ratio of the two sides is as precise as `length` asks, or its time is
/// spent.
bool hasEnoughPairs(const Method& method, PairedRunLength length, const PairedTimes& pairedTimes,
                    double seconds) {
    if (method.samples || method.durationSeconds) {
        return hasEnoughSamples(method, pairedTimes.candidateUs, seconds);
    }
    PairedComparison comparison;
    comparison.addAll(pairedTimes);
    const StoppingRule rule{.fewestPairs = slowMinimum,
                            .usualPairs = 6,
                            .mostPairs = 1000,
                            .seconds = length.seconds,
                            .precision = length.precision};
    return comparison.canStop(rule, seconds);
}

} // namespace

Timing takeSamples(Trial& trial, const Method& method, std::span<const std::uint64_t> answerBytes,
                   RunObserver& observer) {
    std::span<const std::uint64_t> copyBackBytes;
    if (method.copyBack) {
        copyBackBytes = answerBytes;
    }
    const auto timeOnce = [&] {
        const ObservedWait wait(observer, "a launch"); // puts this scope under the timeout
        return trial.time(method.cache, copyBackBytes);
    };
    const Stopwatch warmUp;
    while (warmUp.seconds() < warmUpSeconds) {
        timeOnce();
    }
    std::vector<double> samples;
    std::vector<std::vector<Span>> spans; // of the first samples
    const Stopwatch elapsed;
    while (!hasEnoughSamples(method, samples, elapsed.seconds())) {
        if (const auto microseconds = timeOnce()) {
            samples.push_back(*microseconds);
            if (canStoreMoreSpans(spans)) {
                spans.push_back(trial.lastSpans());
            }
        } else { // The back end has switched clocks.
            samples.clear();
            spans.clear();
        }
    }
    // Report the commands of one typical sample: of those whose spans were stored, the closest to the median.
    const double median = summarise(samples).median;
    const auto typical = std::ranges::min_element(samples.begin(), samples.begin() + std::ssize(spans), {},
                                                  [&](double sample) { return std::abs(sample - median); });
    std::vector<Span> launches = spans.at(static_cast<std::size_t>(typical - samples.begin()));
    return {std::move(samples), std::move(launches)};
}

double measureRate(Trial& trial, std::uint64_t bytes, const Method& method, RunObserver& observer) {
    const double medianUs =
        summarise(takeSamples(trial, method, /*answerBytes=*/{}, observer).samplesUs).median;
    if (medianUs <= 0) {
        throw DeviceFailure("the device's clock shows no time for moving {}", formatBytes(bytes));
    }
    // Bytes per nanosecond are GB/s.
    return real(bytes) / (medianUs * 1e3);
}

PairedTimes samplePairs(const std::array<Trial*, 2>& candidateAndBaseline, const Method& method,
                        PairedRunLength length,
                        const std::array<std::vector<std::uint64_t>, 2>& copyBackBytes,
                        RunObserver& observer) {
    const auto timeOnce = [&](std::size_t side) {
        const ObservedWait wait(observer, "a launch");
        return candidateAndBaseline.at(side)->time(method.cache, copyBackBytes.at(side));
    };
    PairedTimes pairedTimes;
    const Stopwatch elapsed;
    for (std::size_t pair = 0; !hasEnoughPairs(method, length, pairedTimes, elapsed.seconds()); ++pair) {
        std::array<std::optional<double>, 2> times; // Side 0 is the candidate, and side 1 the baseline.
        // Each side goes first in every other pair, which cancels a steady drift.
        for (const std::size_t side : {pair % 2, 1 - (pair % 2)}) {
            if (method.cache == CacheState::Warm) {
                timeOnce(side); // Discarded: it refills the cache, which holds the other side's data.
            }
            times.at(side) = timeOnce(side);
        }
        if (!times[0] || !times[1] || elapsed.seconds() < warmUpSeconds) {
            pairedTimes = {}; // A back end has switched clocks, or this is still the warm-up.
        } else if (times[0] > 0 && times[1] > 0) {
            pairedTimes.append({{times[0].value_or(0)}, {times[1].value_or(0)}});
        } else if (pairedTimes.candidateUs.empty() && elapsed.seconds() > budgetSeconds) {
            throw Unsupported("a launch is shorter than one tick of the device's clock");
        }
    }
    return pairedTimes;
}

bool hasEnoughSamples(const Method& method, const std::vector<double>& samples, double seconds) {
    if (method.hopelessAboveUs && isHopeless(samples, *method.hopelessAboveUs)) {
        return true;
    }
    if (method.samples) {
        return samples.size() >= *method.samples;
    }
    if (method.durationSeconds) {
        return (!samples.empty() && seconds >= *method.durationSeconds) || samples.size() >= maxSamples;
    }
    if (samples.size() < usualMinimum) {
        return samples.size() >= slowMinimum && seconds >= slowSeconds;
    }
    return seconds >= budgetSeconds || isSteady(samples);
}

} // namespace kernelscope
