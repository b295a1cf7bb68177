#include "launch_sampler.hpp"

#include <algorithm>

namespace kernelscope::recorder {
namespace {

/// A process with fewer launches than this has them all timed, which costs only a few milliseconds.
constexpr std::uint64_t launchesBeforeSampling = 200;
/// The first times of a series are often untypical, and are not used to judge it.
constexpr std::uint64_t warmUpTimes = 4;
constexpr std::uint64_t fewestTimes = 32;
/// Beyond these, an event adds little to a launch.
constexpr double tinyLaunchNs = 50'000;
constexpr double closeGapNs = 100'000;
constexpr double longestStride = 100;
/// The standard error that the estimate of a series' total time may have, as a share of that total.
constexpr double allowedError = 0.0175;

} // namespace

void LaunchSeries::addTime(std::uint64_t nanoseconds) {
    ++times_;
    if (times_ > warmUpTimes) {
        const auto time = static_cast<double>(nanoseconds);
        sumNs_ += time;
        sumOfSquares_ += time * time;
    }
}

bool LaunchSeries::hasEnoughTimes() const {
    return times_ >= fewestTimes;
}

// Let v be the variance of the times over their squared mean. If the stride at the nth launch is c n, then
// the estimated total has a relative variance of about c v / 2, however long the series goes on. Solving for
// c gives the stride below. So the more the times vary, the later the sampling thins out.
std::uint64_t LaunchSeries::stride() const {
    if (!hasEnoughTimes()) {
        return 1;
    }
    const auto count = static_cast<double>(times_ - warmUpTimes);
    const double mean = sumNs_ / count;
    if (mean <= 0 || mean > tinyLaunchNs) {
        return 1;
    }
    constexpr double leastVariance = 1e-4; // avoids dividing by zero
    const double variance = std::max((sumOfSquares_ / count / (mean * mean)) - 1, leastVariance);
    const double wanted = static_cast<double>(launches_) * 2 * allowedError * allowedError / variance;
    return static_cast<std::uint64_t>(std::clamp(wanted, 1.0, longestStride));
}

LaunchSampler::Choice LaunchSampler::choose(std::uint64_t kernel, std::uint64_t queue,
                                            std::uint32_t sizeClass, std::uint64_t nowNs) {
    // One long pause must not outweigh the many close launches after it, so it is capped.
    constexpr double weightOfNewGap = 1.0 / 16;
    const double gapNs = std::min(static_cast<double>(nowNs - latestLaunchNs_), 8 * closeGapNs);
    recentGapNs_ += weightOfNewGap * (gapNs - recentGapNs_);
    latestLaunchNs_ = nowNs;
    ++launches_;

    LaunchSeries& series = series_[{kernel, queue, sizeClass}];
    ++series.launches_;
    if (launches_ < launchesBeforeSampling || recentGapNs_ > closeGapNs) {
        series.launchesToSkip_ = 0;
        return {.series = &series};
    }
    if (series.launchesToSkip_ > 0) {
        --series.launchesToSkip_;
        return {.isTimed = false};
    }
    // The distance to the next timed launch is random. A fixed one could fall in step with a program in
    // which, say, every 16th launch does more work.
    const std::uint64_t stride = series.stride();
    const std::uint64_t spread = stride / 2;
    series.launchesToSkip_ = stride - 1 - spread + (random_() % ((2 * spread) + 1));
    return {.series = &series,
            .wantsHarvest = !series.hasEnoughTimes() && series.launches_ % fewestTimes == 0};
}

} // namespace kernelscope::recorder
