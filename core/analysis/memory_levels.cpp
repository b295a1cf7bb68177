#include "analysis/memory_levels.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// A step is at least this many neighbouring points, whose latencies differ by at most this factor.
constexpr std::size_t leastPointsOfStep = 3;
constexpr double flatFactor = 1.3;
/// A step belongs to the level before it unless it is this much slower. Misses in the TLB, or the far half of
/// a divided cache, make smaller steps.
constexpr double levelFactor = 1.9;

/// A disturbance can only slow a point down, and a larger working set is never faster. So this lowers each
/// point to the fastest of those at its size or above.
std::vector<CurvePoint> withoutSpikes(std::vector<CurvePoint> latencies) {
    for (std::size_t index = latencies.size() - 1; index > 0; --index) {
        latencies[index - 1].value = std::min(latencies[index - 1].value, latencies[index].value);
    }
    return latencies;
}

/// Returns the levels with only their ranges of sizes filled in, and the latency of their first step.
std::vector<MemoryLevel> stepsOf(const std::vector<CurvePoint>& curve) {
    std::vector<MemoryLevel> levels;
    const auto isNewLevel = [&](const CurvePoint& point) {
        return levels.empty() || point.value >= levelFactor * levels.back().latency.value;
    };
    std::size_t first = 0;
    while (first < curve.size()) {
        std::size_t end = first + 1;
        while (end < curve.size() && curve[end].value <= flatFactor * curve[first].value) {
            ++end;
        }
        // The largest working set is beyond every cache, so the end of the curve counts however short it is.
        if (end - first < leastPointsOfStep && end < curve.size()) {
            ++first;
            continue;
        }
        const CurvePoint& middle = curve[(first + end) / 2];
        if (isNewLevel(middle)) {
            levels.push_back({.fromBytes = curve[first].bytes, .latency = middle});
        }
        levels.back().toBytes = curve[end - 1].bytes;
        first = end;
    }
    return levels;
}

std::optional<CurvePoint> medianBetween(double fromBytes, double toBytes, std::vector<CurvePoint> curve) {
    std::erase_if(curve, [&](const CurvePoint& point) {
        return real(point.bytes) < fromBytes || real(point.bytes) > toBytes;
    });
    if (curve.empty()) {
        return std::nullopt;
    }
    std::ranges::sort(curve, {}, &CurvePoint::value);
    return curve[curve.size() / 2];
}

} // namespace

std::vector<MemoryLevel> memoryLevelsOf(const DevicePortrait& portrait) {
    const std::vector<CurvePoint> latencies = curveOf(portrait, Measure::Latency);
    const std::vector<CurvePoint> bandwidths = curveOf(portrait, Measure::Bandwidth);
    // If the probe of the largest working set has failed, the last step may be a cache and not the memory.
    const auto largest =
        std::ranges::find(portrait.rbegin(), portrait.rend(), Measure::Latency, &PortraitPoint::measure);
    if (latencies.size() < leastPointsOfStep || !largest->value) {
        return {};
    }
    std::vector<MemoryLevel> levels = stepsOf(withoutSpikes(latencies));
    for (std::size_t index = 0; index + 1 < levels.size(); ++index) {
        MemoryLevel& cache = levels[index];
        cache.name = fmt::format("L{}", index + 1);
        const double from = real(cache.fromBytes);
        const double to = real(cache.toBytes);
        cache.latency = medianBetween(from, to, latencies).value_or(cache.latency);
        // Parallel reads of the smaller sets still find much in the cache before, so take the step's far
        // half.
        cache.bandwidth = medianBetween(std::sqrt(from * to), to, bandwidths);
    }
    MemoryLevel& memory = levels.back();
    memory.name = "memory";
    memory.latency = latencies.back();
    if (!bandwidths.empty() && bandwidths.back().bytes >= memory.toBytes) {
        memory.bandwidth = bandwidths.back();
    }
    return levels;
}

} // namespace kernelscope
