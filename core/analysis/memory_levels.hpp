#pragma once

#include "model/portrait.hpp"

namespace kernelscope {

/// A cache, or the memory behind all caches, as it shows in a portrait's curves.
struct MemoryLevel {
    std::string name; ///< "L1", "L2" and so on, counted from the smallest step that shows, or "memory".
    /// The smallest and the largest working set that were measured on this step.
    std::uint64_t fromBytes = 0;
    std::uint64_t toBytes = 0;
    // Each is a point of its curve: a typical one for a cache, and for memory that of the largest working
    // set.
    CurvePoint latency;
    std::optional<CurvePoint> bandwidth;
};

/// Finds the steps of the latency curve, from the fastest on. The last is the memory.
std::vector<MemoryLevel> memoryLevelsOf(const DevicePortrait& portrait);

} // namespace kernelscope
