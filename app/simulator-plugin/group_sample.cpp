#include "group_sample.hpp"

#include "base/arithmetic.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace kernelscope {
namespace {

constexpr std::uint64_t mostGroups = 32;

} // namespace

std::vector<std::uint64_t> sampleOfGroups(std::uint64_t groupCount, bool takesFirst) {
    std::vector<std::uint64_t> groups;
    if (groupCount <= mostGroups || takesFirst) {
        groups.resize(std::min(groupCount, mostGroups));
        std::iota(groups.begin(), groups.end(), 0);
        return groups;
    }
    // The fractional parts of the golden ratio's multiples spread evenly, and do not fall into step with a
    // grid's rows. This loop picks only inner groups, and leaves two places for the first and the last.
    for (double position = std::numbers::phi; groups.size() < mostGroups - 2; position += std::numbers::phi) {
        const double fraction = std::fmod(position, 1);
        const std::uint64_t innerGroups = groupCount - 2;
        const auto group = 1 + static_cast<std::uint64_t>(fraction * real(innerGroups));
        if (std::ranges::count(groups, group) == 0) {
            groups.push_back(group);
        }
    }
    // The first and the last group often run lines that no other does. They come second and third, so that
    // even the shortest prefix has an inner group to stand for the rest.
    groups.insert(groups.begin() + 1, {0, groupCount - 1});
    return groups;
}

std::vector<double> weightsOfGroups(std::span<const std::uint64_t> seen, std::uint64_t groupCount) {
    // In a sample, the first and the last group are not typical, so each stands only for itself.
    const bool isSample = groupCount > mostGroups && seen.size() > 1;
    const auto standsForItself = [&](std::uint64_t group) {
        return isSample && (group == 0 || group == groupCount - 1);
    };
    // The other simulated groups share the rest of the grid equally.
    const auto ends = static_cast<std::uint64_t>(std::ranges::count_if(seen, standsForItself));
    std::vector<double> weights;
    for (const std::uint64_t group : seen) {
        if (standsForItself(group)) {
            weights.push_back(1);
        } else {
            weights.push_back(real(groupCount - ends) / real(seen.size() - ends));
        }
    }
    return weights;
}

} // namespace kernelscope
