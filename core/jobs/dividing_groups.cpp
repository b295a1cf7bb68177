#include "jobs/dividing_groups.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

namespace kernelscope {
namespace {

/// For each power of two up to `most`, the largest divisor of `length` that does not exceed it. For a length
/// of 12 and a `most` of 8, these are 1, 2, 4 and 6.
std::set<std::uint64_t> divisorsOf(std::uint64_t length, std::uint64_t most) {
    std::set<std::uint64_t> divisors;
    for (std::uint64_t bound = 1; bound <= most; bound *= 2) {
        std::uint64_t divisor = bound;
        while (length % divisor != 0) {
            --divisor;
        }
        divisors.insert(divisor);
    }
    return divisors;
}

/// How far a group is from the shapes that are usually fastest, counted in factors of two. Those shapes have
/// about 256 work-items, rows of 16 or more (which read memory well), and a depth of 1.
double distanceFromUsualGroup(const Extent& group) {
    const double offVolume = std::abs(std::log2(real(group.volume()) / 256));
    const double tooNarrow = std::max(-std::log2(real(group.x) / 16), 0.0);
    const double tooDeep = std::log2(real(group.z));
    return offVolume + tooNarrow + tooDeep;
}

} // namespace

std::vector<Extent> dividingGroups(const Extent& grid, const DeviceInfo& device) {
    constexpr std::size_t mostGroups = 24;
    constexpr std::uint64_t mostItems = 1024;
    constexpr std::uint64_t fewestItems = 16;
    constexpr std::uint64_t mostLayers = 8; // The most work-items along z.
    const std::uint64_t largest = std::min<std::uint64_t>(device.maxGroupSize, mostItems);
    std::vector<Extent> groups;
    for (const std::uint64_t x : divisorsOf(grid.x, std::min(largest, device.maxGroupExtent.x))) {
        for (const std::uint64_t y : divisorsOf(grid.y, std::min(largest / x, device.maxGroupExtent.y))) {
            for (const std::uint64_t z :
                 divisorsOf(grid.z, std::min({largest / x / y, device.maxGroupExtent.z, mostLayers}))) {
                groups.push_back({x, y, z});
            }
        }
    }
    // Only the groups that are nearest to the usual shapes remain.
    std::ranges::sort(groups, {}, [](const Extent& group) {
        return std::tuple(distanceFromUsualGroup(group), group.x, group.y);
    });
    groups.resize(std::min(groups.size(), mostGroups));
    std::ranges::sort(groups, {},
                      [](const Extent& group) { return std::tuple(group.volume(), group.x, group.y); });
    // A group below one wave leaves lanes idle, so it is tried only if there is no larger one. Where the wave
    // is very small or unknown, the same goes for a group below `fewestItems`.
    const std::uint64_t smallest =
        std::min(groups.back().volume(), std::max<std::uint64_t>(device.waveSize, fewestItems));
    std::erase_if(groups, [&](const Extent& group) { return group.volume() < smallest; });
    return groups;
}

} // namespace kernelscope
