#include "cases/sums.hpp"

#include <bit>

namespace kernelscope {
namespace {

BufferId planBoard(PlanBuilder& plan, std::uint64_t tiles) {
    if (!plan.device().hasExtension("cl_khr_int64_base_atomics")) {
        throw Unsupported("the device has no 64-bit atomics (cl_khr_int64_base_atomics)");
    }
    // Long enough for a neighbour that is running to finish its tile. A simulator's reads are too slow for
    // that.
    plan.define("SPIN_LIMIT", plan.device().isSimulator() ? 4 : 4096);
    const std::uint64_t wordsPerTile = byteSize(plan.sumType()) / sizeof(std::uint32_t);
    const BufferId board =
        plan.addScratch("board of tile totals", ElementType::U64, 1 + (tiles * wordsPerTile));
    plan.clear(board);
    return board;
}

} // namespace

double treeDepth(std::uint64_t terms) {
    return static_cast<double>(std::bit_width(std::max<std::uint64_t>(terms, 1) - 1));
}

double compensatedDepth(const PlanBuilder& plan, std::uint64_t terms) {
    // Kahan's bound is 2u + O(n u^2) of the terms' magnitudes; the last correction is never applied.
    const double roundoff = plan.sumType() == ElementType::F64 ? 0x1p-53 : 0x1p-24;
    return 3 + (4 * static_cast<double>(terms) * roundoff);
}

double waveSumDepth(const PlanBuilder& plan) {
    const std::uint64_t waves = plan.groupSize() / plan.waveSize();
    return treeDepth(plan.waveSize()) + static_cast<double>(waves);
}

double blockSumDepth(const PlanBuilder& plan) {
    constexpr double additionsPerLane = 32;
    return additionsPerLane + treeDepth(32) + compensatedDepth(plan, plan.items());
}

BufferId planChunkOffsets(PlanBuilder& plan) {
    plan.requireLocalMemory(plan.groupSize() * byteSize(plan.sumType()));
    const std::uint64_t chunks = plan.busyGroups();
    const BufferId offsets = plan.addScratch("chunk offsets", plan.sumType(), chunks);
    plan.launch("sum_chunks", {plan.input(), plan.size(), offsets, chunks});
    plan.launchGroups("scan_chunk_sums", 1, {offsets, chunks});
    return offsets;
}

BufferId planLookBack(PlanBuilder& plan) {
    plan.useWaves();
    plan.defineFlag("GROUP_PER_TILE", plan.wavesAreNative() && plan.groupCount() >= plan.tileCount());
    constexpr std::uint64_t watchedTiles = 32;
    plan.define("LOOKING_WAVES", divideRoundingUp(std::min(watchedTiles, plan.groupSize()), plan.waveSize()));
    return planBoard(plan, plan.tileCount());
}

BufferId planBlockChain(PlanBuilder& plan) {
    plan.requireCpu();
    return planBoard(plan, plan.blockCount());
}

} // namespace kernelscope
