// The case `reduce`, which adds up all elements. Every variant first writes partial sums, and then adds those
// up.
//
// Each plan...() function adds the buffers and launches of a variant to a PlanBuilder, and throws Unsupported
// if the variant cannot run. reduceFacts() lists the variants, each with its name, its idea, its file in
// kernels/, its default launch shape for each family of devices, and its plan function.
//
// Each plan also states its depth: the most roundings that one term of a float sum goes through. A tree of
// additions has treeDepth(), and a Kahan (compensated) sum has compensatedDepth().

#include "cases/catalogue.hpp"
#include "cases/sums.hpp"

namespace kernelscope {
namespace {

using enum DeviceFamily;

/// Plans the launches that add up `count` partial sums. `depth` is the most roundings that a term has gone
/// through in one of those. Validation derives the error that it allows from the total (see SumDepth).
void planFinish(PlanBuilder& plan, BufferId partials, std::uint64_t count, double depth) {
    plan.requireLocalMemory(plan.groupSize() * byteSize(plan.sumType()));
    const double finishDepth = compensatedDepth(plan, count) + treeDepth(plan.groupSize());
    constexpr std::uint64_t mostForOneGroup = 8192;
    // One work-group would take too long over so many partial sums, so a first launch reduces their number.
    if (count > mostForOneGroup) {
        constexpr std::uint64_t groups = 512;
        const BufferId fewer = plan.addScratch("partial sums", plan.sumType(), groups);
        plan.launchGroups("finish", groups, {partials, count, fewer});
        partials = fewer;
        count = groups;
        depth += finishDepth;
    }
    plan.launchGroups("finish", 1, {partials, count, PlanBuilder::output()});
    plan.setDepth({depth + finishDepth});
}

/// Plans the kernel `reduce`, which writes `count` partial sums of depth `depth`, and then their total.
void planLaunches(PlanBuilder& plan, std::uint64_t count, double depth) {
    const BufferId partials = plan.addScratch("partial sums", plan.sumType(), count);
    plan.launch("reduce", {plan.input(), plan.size(), partials, count});
    planFinish(plan, partials, count, depth);
}

/// The depth of the Kahan sum that one work-item keeps while it strides over the input.
double stridingDepth(const PlanBuilder& plan) {
    return compensatedDepth(plan, plan.size() / (plan.groupCount() * plan.groupSize()));
}

/// For a kernel in which each work-item loads `Items` elements, and the work-group adds them in a tree.
template <std::uint64_t Items>
void planTree(PlanBuilder& plan) {
    plan.requireItems(Items);
    // Each busy work-group, which is one that gets any of the input, writes one partial sum.
    planLaunches(plan, plan.busyGroups(), Items + treeDepth(plan.groupSize()) + stridingDepth(plan));
}

/// For a tree that repeatedly adds its upper half to its lower half.
template <std::uint64_t Items>
void planFoldedTree(PlanBuilder& plan) {
    plan.requirePowerOfTwoGroup();
    if (Items > 1 && plan.groupSize() <= 2 && plan.device().isPocl()) {
        throw Unsupported("PoCL's compiler aborts on this kernel in groups of 1 or 2");
    }
    planTree<Items>(plan);
}

/// Each work-item adds up many elements, and then the work-group adds those sums in a tree.
void planCoarsenedSum(PlanBuilder& plan) {
    planLaunches(plan, plan.busyGroups(), stridingDepth(plan) + treeDepth(plan.groupSize()));
}

/// Work-items load packs (runs of elements as one vector), and join their sums with wave operations.
void planWave(PlanBuilder& plan) {
    plan.usePacks(plan.problem().type);
    plan.useWaves();
    const std::uint64_t count = plan.busyGroups();
    const BufferId partials = plan.addScratch("partial sums", plan.sumType(), count);
    // A state buffer is zero before the first run, and each run must leave it ready for the next.
    const BufferId arrivals = plan.addState("count of finished groups", ElementType::U32, 1);
    plan.launch("reduce", {plan.input(), plan.size(), partials, count, PlanBuilder::output(), arrivals});
    // A work-item adds up its elements of a tile, adds that to its running sum, and then joins the group's
    // sum.
    const double depth = static_cast<double>(plan.items()) + stridingDepth(plan) + waveSumDepth(plan);
    if (plan.wavesAreInPtx()) {
        // With NVIDIA's own instructions, the last work-group to finish adds up the partial sums, so no
        // second launch is needed. It knows that it is the last from the count in `arrivals`.
        plan.setDepth({depth + compensatedDepth(plan, count) + waveSumDepth(plan)});
    } else {
        planFinish(plan, partials, count, depth);
    }
}

/// For CPUs. Each work-item adds up long blocks of elements, and writes a partial sum of its own.
void planBlocked(PlanBuilder& plan) {
    plan.requireCpu();
    planLaunches(plan, plan.busyWorkItems(), blockSumDepth(plan) + stridingDepth(plan));
}

BuiltInCase::Facts reduceFacts() {
    return {.name = "reduce",
            .description = "Adds up all elements.",
            .defaultType = ElementType::F32,
            .variants = {{"interleaved",
                          "A tree in local memory, with idle lanes in every wave.",
                          "reduce/interleaved.cl",
                          {{Generic, {.group = 256, .items = 1}}},
                          planTree<1>},
                         {"strided-index",
                          "The first work-items add, so waves no longer diverge.",
                          "reduce/strided-index.cl",
                          {{Generic, {.group = 256, .items = 1}}},
                          planTree<1>},
                         {"sequential",
                          "Folding one half onto the other ends the bank conflicts.",
                          "reduce/sequential.cl",
                          {{Generic, {.group = 256, .items = 1}}},
                          planFoldedTree<1>},
                         {"add-on-load",
                          "Adding while loading halves the idle work-items.",
                          "reduce/add-on-load.cl",
                          {{Generic, {.group = 256, .items = 2}}},
                          planFoldedTree<2>},
                         {"unrolled",
                          "Writing the tree out removes its loop.",
                          "reduce/unrolled.cl",
                          {{Generic, {.group = 256, .items = 2}}},
                          planFoldedTree<2>},
                         {"coarsened",
                          "Many elements per work-item, then one tree per group. Portable.",
                          "reduce/coarsened.cl",
                          {{Generic, {.group = 256, .items = 8, .groupsPerUnit = 32}}},
                          planCoarsenedSum},
                         {"wave",
                          "16-byte loads, and sums across a wave in registers. Tuned for GPUs.",
                          "reduce/wave.cl",
                          {{Generic, {.group = 256, .items = 16, .groupsPerUnit = 8, .scalesWithType = true}},
                           {Nvidia, {.group = 512, .items = 16, .groupsPerUnit = 8, .scalesWithType = true}}},
                          planWave},
                         {"blocked",
                          "Long blocks in wide vectors, with no barriers. Tuned for CPUs.",
                          "reduce/blocked.cl",
                          {{Generic, {.group = 1, .items = 65536, .scalesWithType = true}}},
                          planBlocked}},
            // The variants that `auto` tries on each family of devices. It takes the first that can run.
            .preferred = {
                {Generic, {"coarsened"}}, {Gpu, {"wave", "coarsened"}}, {Cpu, {"blocked", "coarsened"}}}};
}

class Reduce : public BuiltInCase {
public:
    Reduce() : BuiltInCase(reduceFacts()) {}

    [[nodiscard]] std::vector<PlannedBuffer> outputs(const Problem& problem) const override {
        return {{"sum", PlannedBuffer::Role::Output, sumTypeOf(problem.type), 1}};
    }

    void prepare(PlanBuilder& plan) const override { plan.useSums(sumTypeOf(plan.problem().type)); }

    [[nodiscard]] HostSolver hostSolver(const Problem& /*problem*/) const override { return hostReduce(); }

    void reference(const Problem& /*problem*/, ArrayView input, const Expect& expect) const override {
        input.visit([&]<typename T>(std::span<const T> values) {
            ReferenceSum<T> sum;
            for (const T value : values) {
                sum.add(value);
            }
            const std::array answer{sum.value()};
            if constexpr (std::is_floating_point_v<T>) {
                // The error that validation allows grows with the sum of the terms' magnitudes.
                expect({.values = ArrayView::of<T>(answer), .magnitudes = std::array{sum.magnitude()}});
            } else {
                expect({.values = ArrayView::of<SumOf<T>>(answer)});
            }
        });
    }

    [[nodiscard]] std::uint64_t bytesMoved(const Problem& problem,
                                           std::uint64_t /*answerBytes*/) const override {
        return problem.inputBytes();
    }
};

} // namespace

const BuiltInCase& reduceCase() {
    static const Reduce instance;
    return instance;
}

} // namespace kernelscope
