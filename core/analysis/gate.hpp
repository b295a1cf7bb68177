#pragma once

#include "analysis/changes.hpp"

namespace kernelscope {

/// Why a strict gate would not let this row through although it is no regression: "failing", "now missing",
/// "now unsupported", "now unchecked" or "too noisy". Empty if it would.
std::string strictObjectionTo(const Change& change);

/// Whether this row makes `compare` or `versus` exit with 1.
bool failsGate(const Change& change, bool isStrict);

/// Says where these changes cannot support the threshold, or were measured on a disturbed GPU.
std::vector<std::string> doubtsAbout(std::span<const Change> changes, double thresholdPercent);

} // namespace kernelscope
