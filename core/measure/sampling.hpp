#pragma once

#include "measure/backend.hpp"

#include <vector>

namespace kernelscope {

/// Long enough for a GPU that idled during validation to raise its clocks again.
inline constexpr double warmUpSeconds = 0.01;

/// Warms up, and times the trial as often as the method asks. `answerBytes` holds the size of each output,
/// and is used only if the method times copying the outputs back.
Timing takeSamples(Trial& trial, const Method& method, std::span<const std::uint64_t> answerBytes,
                   RunObserver& observer);

/// Returns the GB/s of a trial that moves this many bytes. Throws DeviceFailure if it takes no time.
double measureRate(Trial& trial, std::uint64_t bytes, const Method& method, RunObserver& observer);

/// Times two trials alternately, so that whatever else the machine does slows both alike. `length` applies
/// unless the method gives a count of samples or a duration. `copyBackBytes` has, for each trial, how much of
/// each output a sample reads back. A pair with a time of zero is dropped, and if no other comes, this throws
/// Unsupported.
PairedTimes samplePairs(const std::array<Trial*, 2>& candidateAndBaseline, const Method& method,
                        PairedRunLength length,
                        const std::array<std::vector<std::uint64_t>, 2>& copyBackBytes,
                        RunObserver& observer);

/// Whether `samples`, which took `seconds` to collect, are enough for the method.
bool hasEnoughSamples(const Method& method, const std::vector<double>& samples, double seconds);

} // namespace kernelscope
