#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <tuple>

namespace kernelscope::recorder {

/// The launches of one kernel in one queue, with grids of one size class (see ksr::sizeClassOf()).
class LaunchSeries {
public:
    void addTime(std::uint64_t nanoseconds);

private:
    friend class LaunchSampler;

    [[nodiscard]] bool hasEnoughTimes() const;
    /// Of how many launches one should be timed, on average.
    [[nodiscard]] std::uint64_t stride() const;

    std::uint64_t launches_ = 0;
    std::uint64_t launchesToSkip_ = 0; ///< Before the next one that is timed.
    std::uint64_t times_ = 0;
    double sumNs_ = 0;
    double sumOfSquares_ = 0;
};

/// Chooses the launches that are timed. Timing one takes an event, which on a GPU costs about 8 µs, or twice
/// as much as a tiny launch itself. So where launches are tiny and follow each other closely, only a random
/// sample is timed. The process's lock guards this class and its series.
class LaunchSampler {
public:
    struct Choice {
        bool isTimed = true;
        LaunchSeries* series = nullptr; ///< It should be told the time, if the launch gets one.
        bool wantsHarvest = false;      ///< The sampler lacks the times of launches that may have finished.
    };

    /// Call it once for each launch. `kernel` and `queue` are their numbers in the recording.
    Choice choose(std::uint64_t kernel, std::uint64_t queue, std::uint32_t sizeClass, std::uint64_t nowNs);

private:
    std::map<std::tuple<std::uint64_t, std::uint64_t, std::uint32_t>, LaunchSeries> series_;
    std::uint64_t launches_ = 0;
    std::uint64_t latestLaunchNs_ = 0;
    double recentGapNs_ = 0; ///< A moving average of the time from one launch's call to the next.
    std::minstd_rand
        random_; // NOLINT(cert-msc32-c, cert-msc51-cpp): it only must not follow the program's rhythm
};

} // namespace kernelscope::recorder
