#pragma once

#include "measure/backend.hpp"

#include <vector>

namespace kernelscope {

/// Warms up, and times the trial as often as the method asks.
Timing takeSamples(Trial& trial, const Method& method, std::span<const std::uint64_t> answerBytes,
                   RunObserver& observer);

/// Whether `samples`, which took `seconds` to collect, are enough for the method.
bool hasEnoughSamples(const Method& method, const std::vector<double>& samples, double seconds);

} // namespace kernelscope
