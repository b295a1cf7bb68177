#pragma once

#include "base/errors.hpp"

#include <cstdint>

namespace kernelscope {

inline constexpr std::uint64_t maxJobs = 100'000;
inline constexpr std::uint64_t maxElements = 1ULL << 40U;
inline constexpr std::uint64_t maxItems = 1ULL << 20U;
inline constexpr std::uint64_t maxLaunches = 10'000; ///< In one sample.
inline constexpr std::uint64_t maxLaunchesInLoops =
    100'000; ///< Likewise, counting every round of a `while` loop.
inline constexpr std::uint64_t maxRounds = 1000;
inline constexpr std::uint64_t maxSamples = 10'000'000;

inline void requireFewEnoughJobs(std::uint64_t jobs) {
    if (jobs > maxJobs) {
        throw InputError("the sweep has at least {} jobs, and the limit is {}; shorten a list or a range",
                         jobs, maxJobs);
    }
}

} // namespace kernelscope
