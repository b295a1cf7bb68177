#include "measure/sampling.hpp"

#include "base/limits.hpp"
#include "measure/stopwatch.hpp"
#include "model/statistics.hpp"

namespace kernelscope {
namespace {

/// Long enough for a GPU that idled during validation to raise its clocks again.
constexpr double warmUpSeconds = 0.01;

constexpr std::size_t usualMinimum = 10;
constexpr double steadyWidth = 0.005; // the confidence interval's width divided by the median
constexpr double budgetSeconds = 0.1;

// Ten samples of a slow kernel are not worth the wait.
constexpr std::size_t slowMinimum = 3;
constexpr double slowSeconds = 2;

constexpr std::size_t mostSamplesWithSpans = 1000;
constexpr std::size_t mostSpans = 100'000;

/// Whether all samples exceed the limit. The first few could be outliers, so they must exceed it fourfold.
bool isHopeless(const std::vector<double>& samples, double limitUs) {
    const double limit = samples.size() < slowMinimum ? 4 * limitUs : limitUs;
    return !samples.empty() && std::ranges::all_of(samples, [&](double sample) { return sample > limit; });
}

bool isSteady(const std::vector<double>& samples) {
    const Summary summary = summarise(samples);
    return summary.interval && summary.interval->high - summary.interval->low <= steadyWidth * summary.median;
}

} // namespace

Timing takeSamples(Trial& trial, const Method& method, std::span<const std::uint64_t> answerBytes,
                   RunObserver& observer) {
    const auto timeOnce = [&] {
        const ObservedWait wait(observer, "a launch");
        return trial.time(method.cache, answerBytes.first(method.copyBack ? answerBytes.size() : 0));
    };
    for (const Stopwatch warmUp; warmUp.seconds() < warmUpSeconds;) {
        timeOnce();
    }
    std::vector<double> samples;
    std::vector<std::vector<Span>> spans;
    for (const Stopwatch elapsed; !hasEnoughSamples(method, samples, elapsed.seconds());) {
        if (const auto microseconds = timeOnce()) {
            samples.push_back(*microseconds);
            if (spans.size() < mostSamplesWithSpans &&
                (spans.empty() || spans.size() * spans[0].size() < mostSpans)) {
                spans.push_back(trial.lastSpans());
            }
        } else {
            samples.clear();
            spans.clear();
        }
    }
    const double median = summarise(samples).median;
    const auto typical = std::ranges::min_element(samples.begin(), samples.begin() + std::ssize(spans), {},
                                                  [&](double sample) { return std::abs(sample - median); });
    std::vector<Span> launches = spans.at(static_cast<std::size_t>(typical - samples.begin()));
    return {std::move(samples), std::move(launches)};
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
