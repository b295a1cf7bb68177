#include "jobs/dividing_groups.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace kernelscope {
namespace {

/// For each power of two up to `most`, the largest divisor that is no larger. Powers of two that divide are
/// among them.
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

} // namespace

std::vector<Extent> dividingGroups(const Extent& grid, const DeviceInfo& device) {
    constexpr std::size_t mostGroups = 24;
    const std::uint64_t largest = std::min<std::uint64_t>(device.maxGroupSize, 1024);
    std::vector<Extent> groups;
    for (const std::uint64_t x : divisorsOf(grid.x, std::min(largest, device.maxGroupExtent.x))) {
        for (const std::uint64_t y : divisorsOf(grid.y, std::min(largest / x, device.maxGroupExtent.y))) {
            for (const std::uint64_t z :
                 divisorsOf(grid.z, std::min({largest / x / y, device.maxGroupExtent.z, std::uint64_t{8}}))) {
                groups.push_back({x, y, z});
            }
        }
    }
    // Groups of about 256 are usually best, and rows of 16 or more read memory well.
    std::ranges::sort(groups, {}, [](const Extent& group) {
        const auto doublings = [](std::uint64_t length, double usual) {
            return std::log2(static_cast<double>(length) / usual);
        };
        return std::tuple(std::abs(doublings(group.volume(), 256)) + std::max(-doublings(group.x, 16), 0.0) +
                              doublings(group.z, 1),
                          group.x, group.y);
    });
    groups.resize(std::min(groups.size(), mostGroups));
    std::ranges::sort(groups, {},
                      [](const Extent& group) { return std::tuple(group.volume(), group.x, group.y); });
    const std::uint64_t tooSmall =
        std::min(groups.back().volume(), std::max<std::uint64_t>(device.waveSize, 16)) - 1;
    std::erase_if(groups, [&](const Extent& group) { return group.volume() <= tooSmall; });
    return groups;
}

} // namespace kernelscope
