#pragma once

// Upper limits on what a user may ask for.

#include "base/errors.hpp"

#include <cstdint>

namespace kernelscope {

/// The jobs of one sweep, which is all the combinations that one run asks for.
inline constexpr std::uint64_t maxJobs = 100'000;
/// A job's size, and the elements of one buffer.
inline constexpr std::uint64_t maxElements = 1ULL << 40U;
/// The value of --items: the elements for each work-item and step.
inline constexpr std::uint64_t maxItems = 1ULL << 20U;
/// The launches in one sample, which is one timed pass through a job's launches.
inline constexpr std::uint64_t maxLaunches = 10'000;
/// The launches in one sample, counting every round of a `while` loop.
inline constexpr std::uint64_t maxLaunchesInLoops = 100'000;
/// The value of --rounds: how often a run measures each job.
inline constexpr std::uint64_t maxRounds = 1000;
/// The timed samples of one measurement.
inline constexpr std::uint64_t maxSamples = 10'000'000;

/// Throws InputError if `jobs` is above maxJobs.
inline void requireFewEnoughJobs(std::uint64_t jobs) {
    if (jobs > maxJobs) {
        throw InputError("the sweep has at least {} jobs, and the limit is {}; shorten a list or a range",
                         jobs, maxJobs);
    }
}

} // namespace kernelscope
