// The parts of a plan that reduce, scan and compact share: the depths of their float sums, and three ways to
// give each tile the sum of all elements before it. Those are a launch that sums chunks first, a scan of the
// tiles' totals level by level, and a look-back, in which a tile reads the totals that earlier tiles publish
// during the same launch.

#include "cases/sums.hpp"

#include <bit>

namespace kernelscope {
namespace {

/// Adds the two buffers in which `tiles` tiles publish their totals. They trade places from run to run.
Boards planBoards(PlanBuilder& plan, std::uint64_t tiles) {
    if (!plan.device().hasLongAtomics) {
        throw Unsupported("the device has no 64-bit atomics (cl_khr_int64_base_atomics)");
    }
    // How often a tile polls for an earlier tile's total before it stops waiting. That is long enough for a
    // running neighbour to finish its tile, but a simulator is too slow to poll that long.
    plan.define("SPIN_LIMIT", plan.device().isSimulator() ? 4 : 4096);
    // Each 64-bit word holds 32 bits of the sum beside the tile's state, which says what it has published so
    // far, so that both are read at once.
    const std::uint64_t wordsPerTile = byteSize(plan.sumType()) / sizeof(std::uint32_t);
    const auto addBoard = [&] {
        // The first word is a counter, from which each work-group draws a ticket: the index of its next tile.
        // The tiles' words follow it.
        return plan.addState("board of tile totals", ElementType::U64, 1 + (tiles * wordsPerTile));
    };
    const BufferId first = addBoard();
    const BufferId second = addBoard();
    // Each pair names the buffer for even runs, and then the one for odd runs.
    return {.current = {first, second}, .next = {second, first}};
}

} // namespace

double treeDepth(std::uint64_t terms) {
    // This is log2(terms), rounded up.
    return static_cast<double>(std::bit_width(std::max<std::uint64_t>(terms, 1) - 1));
}

double compensatedDepth(const PlanBuilder& plan, std::uint64_t terms) {
    // With the unit roundoff u, Kahan's error bound is 2u + O(n u^2) of the terms' magnitudes, which is a
    // depth of 2 + O(n u). The kernels never apply the last correction, which adds one rounding.
    const double roundoff = plan.sumType() == ElementType::F64 ? 0x1p-53 : 0x1p-24;
    return 3 + (4 * static_cast<double>(terms) * roundoff);
}

double waveSumDepth(const PlanBuilder& plan) {
    const std::uint64_t waves = plan.groupSize() / plan.waveSize();
    // The order of a sub-group's additions is unspecified, so assume the worst: one after another.
    const double withinWave =
        plan.wavesAreSubGroups() ? static_cast<double>(plan.waveSize()) : treeDepth(plan.waveSize());
    // The waves' sums are then added one after another.
    return withinWave + static_cast<double>(waves);
}

double blockSumDepth(const PlanBuilder& plan) {
    // Each stretch of 1,024 elements is summed in two vectors of 16 partial sums, which a tree then joins.
    // The stretches are added with Kahan summation.
    constexpr std::uint64_t partialSumCount = 32;
    constexpr double additionsPerPartialSum = 32;
    return additionsPerPartialSum + treeDepth(partialSumCount) + compensatedDepth(plan, plan.items());
}

BufferId planChunkOffsets(PlanBuilder& plan) {
    plan.requireLocalMemory(plan.groupSize() * byteSize(plan.sumType()));
    const std::uint64_t chunks = plan.busyGroups();
    const BufferId offsets = plan.addScratch("chunk offsets", plan.sumType(), chunks);
    plan.launch("sum_chunks", {plan.input(), plan.size(), offsets, chunks});
    plan.launchGroups("scan_chunk_sums", 1, {offsets, chunks});
    return offsets;
}

double planScanLevels(PlanBuilder& plan, BufferId sums,
                      const std::function<void(BufferId totals)>& scanTiles) {
    if (plan.tileSize() < 2) {
        throw Unsupported("tiles of one element never shrink to one total");
    }
    // There must be room for a padded tile, which has a gap after every 32 elements.
    plan.requireLocalMemory((plan.tileSize() + (plan.tileSize() / 32)) * byteSize(plan.sumType()));
    struct Level {
        BufferId sums;
        std::uint64_t size;
    };
    const auto levelAbove = [&](const Level& level) {
        const std::uint64_t tiles = divideRoundingUp(level.size, plan.tileSize());
        return Level{plan.addScratch("tile totals", plan.sumType(), tiles), tiles};
    };
    // The level above has one total for each tile, so its size is the number of tiles to process.
    const auto groupsFor = [&](const Level& above) { return std::min(above.size, plan.groupCount()); };

    // Going up, each level holds the totals of the tiles of the level below, until one total is left.
    std::vector<Level> levels{{sums, plan.size()}};
    levels.push_back(levelAbove(levels.back()));
    scanTiles(levels.back().sums);
    while (levels.back().size > 1) {
        const Level level = levels.back();
        levels.push_back(levelAbove(level));
        plan.launchGroups("scan_in_place", groupsFor(levels.back()),
                          {level.sums, level.size, levels.back().sums});
    }
    // Going down, the scanned totals of each level are added to the tiles of the level below. The top level
    // is only the grand total, so it is skipped.
    for (std::size_t above = levels.size() - 2; above > 0; --above) {
        const Level& level = levels[above - 1];
        plan.launchGroups("add_offsets", groupsFor(levels[above]),
                          {level.sums, level.size, levels[above].sums});
    }
    // On each level, a term goes up a tree and down again, and then has an offset added.
    return static_cast<double>(levels.size() - 1) * ((2 * treeDepth(plan.tileSize())) + 1);
}

Boards planLookBack(PlanBuilder& plan) {
    plan.useWaves();
    // With a group for each tile, on a device that starts groups in order, a group's id serves as its tile's
    // index and no ticket is drawn. wavesAreInPtx() holds only on NVIDIA, and stands for that order here.
    plan.defineFlag("GROUP_PER_TILE", plan.wavesAreInPtx() && plan.groupCount() >= plan.tileCount());
    // A work-group polls this many earlier tiles at a time, one with each lane of its first waves.
    constexpr std::uint64_t watchedTiles = 32;
    plan.define("LOOKING_WAVES", divideRoundingUp(std::min(watchedTiles, plan.groupSize()), plan.waveSize()));
    return planBoards(plan, plan.tileCount());
}

Boards planBlockChain(PlanBuilder& plan) {
    plan.requireCpu();
    // Here each block publishes a total. A block is the elements that one work-item takes at a time, while a
    // tile is those of a whole work-group.
    return planBoards(plan, plan.blockCount());
}

} // namespace kernelscope
