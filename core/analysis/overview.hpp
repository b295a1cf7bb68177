#pragma once

#include "analysis/findings.hpp"

#include <deque>
#include <span>

namespace kernelscope {

/// Says in words what the built-in cases, run over a range of sizes on one device, show about that device.
/// `run` holds the indices of their rows. `rates` are the device's measured limits, and may be empty.
std::vector<Note> overviewOf(const std::deque<Result>& rows, std::span<const std::size_t> run,
                             const DeviceRates& rates);

} // namespace kernelscope
