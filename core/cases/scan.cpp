// The case `scan`, which computes exclusive prefix sums.
//
// Each plan...() function adds the buffers and launches of a variant to a PlanBuilder, and throws Unsupported
// if the variant cannot run. scanFacts() lists the variants, each with its name, its idea, its file in
// kernels/, its default launch shape for each family of devices, and its plan function. Hopper is the family
// of NVIDIA's H100 and later GPUs.

#include "cases/catalogue.hpp"
#include "cases/sums.hpp"

namespace kernelscope {
namespace {

using enum DeviceFamily;

/// Scans each tile, and then joins the tiles by scanning their totals, level by level.
void planLevels(PlanBuilder& plan) {
    const double depth = planScanLevels(plan, PlanBuilder::output(), [&](BufferId totals) {
        plan.launch("scan", {plan.input(), PlanBuilder::output(), plan.size(), totals});
    });
    // The depth is the most roundings that a term goes through. It sets the error that validation allows.
    plan.setDepth({depth});
}

void planHillisSteele(PlanBuilder& plan) {
    plan.requireItems(1);
    planLevels(plan);
}

void planBlelloch(PlanBuilder& plan) {
    plan.requireItems(2);
    plan.requirePowerOfTwoGroup();
    planLevels(plan);
}

/// Each work-group owns one chunk of the input. Two launches find the sum of all elements before each chunk,
/// and a third scans the chunks, starting from those offsets.
void planReduceThenScan(PlanBuilder& plan) {
    plan.requireTileInRegisters(plan.sumType());
    const BufferId offsets = planChunkOffsets(plan);
    plan.launch("scan", {plan.input(), PlanBuilder::output(), plan.size(), offsets});
    // In each of the three launches, a term passes through a compensated sum, a tree, and at most one
    // addition that joins the two. In the last, a work-item also adds up its own items.
    const std::uint64_t longestSum =
        std::max(plan.size() / plan.groupCount(), plan.busyGroups()) / plan.groupSize();
    const double perLaunch = compensatedDepth(plan, longestSum) + treeDepth(plan.groupSize()) + 1;
    plan.setDepth({(3 * perLaunch) + static_cast<double>(plan.items())});
}

/// Sets the depth (see SumDepth) of a scan that carries its sum from tile to tile, and so rounds it once per
/// tile. `withinTile` is the depth inside one tile. Throws Unsupported if f32 is too coarse for so many
/// tiles.
void setChainedDepth(PlanBuilder& plan, double withinTile, std::uint64_t tileSize) {
    constexpr std::uint64_t longestChain = 1U << 18U;
    if (plan.sumType() == ElementType::F32 && plan.size() / tileSize > longestChain) {
        throw Unsupported("an f32 sum loses too much in a chain of more than {} tiles",
                          formatCount(longestChain));
    }
    plan.setDepth({.fixed = withinTile, .perElement = 1 / static_cast<double>(tileSize)});
}

/// One launch, in which each tile learns the sum before it from the totals that earlier tiles publish. A tile
/// is held in registers as rows of packs, and a pack is a run of elements that is moved as one vector.
void planSinglePassScan(PlanBuilder& plan) {
    plan.useRows(plan.sumType());
    // Tiles publish their totals in the buffer `current`. The launch clears `next` for the following run.
    const Boards boards = planLookBack(plan);
    plan.launch("scan", {plan.input(), PlanBuilder::output(), plan.size(), boards.current, boards.next});
    // A term passes through a work-item's sum and the work-group's. The 4 is for the additions that join the
    // five parts of an output: the earlier tiles, waves, rows, lanes, and elements of its own pack.
    setChainedDepth(plan, static_cast<double>(plan.items()) + waveSumDepth(plan) + 4, plan.tileSize());
}

/// Lowers Hopper's default number of items per work-item in two situations. Many items hide the wait for
/// earlier tiles, but only in a large input; in a small one they just make each work-item take longer. Sums
/// of floats need more registers, so they get fewer items too.
void adaptSinglePassScan(DefaultShape& shape, const Problem& problem, const DeviceInfo& device) {
    if (familyOf(device) != Hopper) {
        return;
    }
    constexpr std::uint64_t smallBytesPerUnit = 512 * KiB;
    const bool isSmall =
        problem.size <= device.computeUnits * smallBytesPerUnit / byteSize(sumTypeOf(problem.type));
    if (isSmall) {
        shape.group = 128;
        shape.items = 48;
    } else if (isFloat(problem.type)) {
        shape.group = 128;
        shape.items = 96;
    }
}

/// The single pass for a CPU. Here a block, the elements that one work-item takes at a time, publishes a
/// total.
void planChainedScan(PlanBuilder& plan) {
    const Boards boards = planBlockChain(plan);
    plan.launch("scan", {plan.input(), PlanBuilder::output(), plan.size(), boards.current, boards.next});
    // A term passes through its block's total, or through the block's running sum, which takes one addition
    // for each vector of 16 elements. A block is one link of the chain.
    setChainedDepth(plan, blockSumDepth(plan) + (static_cast<double>(plan.items()) / 16), plan.items());
}

BuiltInCase::Facts scanFacts() {
    return {.name = "scan",
            .description = "Exclusive prefix sums: out[i] is the sum of all elements before in[i].",
            .defaultType = ElementType::I32,
            .variants =
                {{"hillis-steele",
                  "Doubling distances: log n steps, n log n additions.",
                  "scan/hillis-steele.cl",
                  {{Generic, {.group = 256, .items = 1}}},
                  planHillisSteele},
                 {"blelloch",
                  "Up a tree and down again: 2n additions.",
                  "scan/blelloch.cl",
                  {{Generic, {.group = 256, .items = 2}}},
                  planBlelloch},
                 {"padded",
                  "A gap after every 32 slots ends the tree's bank conflicts.",
                  "scan/padded.cl",
                  {{Generic, {.group = 256, .items = 2}}},
                  planBlelloch},
                 {"reduce-then-scan",
                  "Three launches that read the input twice. Portable.",
                  "scan/reduce-then-scan.cl",
                  {{Generic, {.group = 256, .items = 4, .groupsPerUnit = 32}}},
                  planReduceThenScan},
                 {"single-pass",
                  "Tiles in registers look back at each other's totals. Tuned for GPUs.",
                  "scan/single-pass.cl",
                  {{Generic, {.group = 128, .items = 8}},
                   {Nvidia, {.group = 128, .items = 64, .scalesWithType = true}},
                   {Hopper,
                    {.group = 64, .items = 128, .scalesWithType = true, .prefetchBytesPerUnit = 32 * KiB}}},
                  planSinglePassScan,
                  adaptSinglePassScan},
                 {"chained",
                  "Blocks in the cache look back at each other's totals. Tuned for CPUs.",
                  "scan/chained.cl",
                  {{Generic, {.group = 1, .items = 32768, .groupsPerUnit = 1}}},
                  planChainedScan}},
            // The variants that `auto` tries on each family of devices. It takes the first that can run.
            .preferred = {{Generic, {"reduce-then-scan"}},
                          {Nvidia, {"single-pass", "reduce-then-scan"}},
                          {Cpu, {"chained", "reduce-then-scan"}}}};
}

/// The reference: passes the exclusive prefix sums to `expect`, piece by piece.
template <typename T>
void expectPrefixSums(std::span<const T> values, const Expect& expect) {
    constexpr bool isRounded = std::is_floating_point_v<T>;
    std::vector<SumOf<T>> answers(std::min<std::uint64_t>(pieceSize, values.size()));
    // For each answer, the sum of its terms' magnitudes, which scales the error that validation allows.
    // Integer sums are exact, and need none.
    std::vector<double> magnitudes;
    if constexpr (isRounded) {
        magnitudes.resize(answers.size());
    }
    ReferenceSum<T> carried;
    forEachPiece(values, [&](std::span<const T> piece) {
        // Use local copies: the stores cannot alias them, so they can stay in registers.
        ReferenceSum<T> sum = carried;
        const std::span pieceAnswers = std::span(answers).first(piece.size());
        std::span<double> pieceMagnitudes;
        if constexpr (isRounded) {
            pieceMagnitudes = std::span(magnitudes).first(piece.size());
        }
        for (std::size_t index = 0; index < piece.size(); ++index) {
            pieceAnswers[index] = sum.value();
            if constexpr (isRounded) {
                pieceMagnitudes[index] = sum.magnitude();
            }
            sum.add(piece[index]);
        }
        carried = sum;
        expect({.values = ArrayView::of<SumOf<T>>(pieceAnswers), .magnitudes = pieceMagnitudes});
    });
}

class Scan : public BuiltInCase {
public:
    Scan() : BuiltInCase(scanFacts()) {}

    [[nodiscard]] std::vector<PlannedBuffer> outputs(const Problem& problem) const override {
        return {{"output", PlannedBuffer::Role::Output, sumTypeOf(problem.type), problem.size}};
    }

    [[nodiscard]] ElementType heldType(ElementType type) const override { return sumTypeOf(type); }

    void prepare(PlanBuilder& plan) const override { plan.useSums(sumTypeOf(plan.problem().type)); }

    [[nodiscard]] HostSolver hostSolver(const Problem& /*problem*/) const override { return hostScan(); }

    void reference(const Problem& /*problem*/, ArrayView input, const Expect& expect) const override {
        input.visit([&](auto values) { expectPrefixSums(values, expect); });
    }
};

} // namespace

const BuiltInCase& scanCase() {
    static const Scan instance;
    return instance;
}

} // namespace kernelscope
