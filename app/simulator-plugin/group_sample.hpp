#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace kernelscope {

/// Chooses the groups to simulate, by their flat numbers. The simulation may stop after any of them, so every
/// prefix of the list is spread evenly over the grid. With `takesFirst` the list is the first groups in
/// order, since a group that waits for others usually waits for those before it. It has at most 32 groups,
/// and a grid with no more than that is taken whole and in order.
std::vector<std::uint64_t> sampleOfGroups(std::uint64_t groupCount, bool takesFirst);

/// For each simulated group in `seen`, the number of the grid's groups that it stands for.
std::vector<double> weightsOfGroups(std::span<const std::uint64_t> seen, std::uint64_t groupCount);

} // namespace kernelscope
