#include "cases/catalogue.hpp"
#include "cases/sums.hpp"

namespace kernelscope {
namespace {

using enum DeviceFamily;

/// `reduce` leaves `count` partial sums, each of depth `partialDepth`, and `finish` adds them up.
void planTwoLaunches(PlanBuilder& plan, std::uint64_t count, double partialDepth) {
    plan.requireLocalMemory(plan.groupSize() * byteSize(plan.sumType()));
    const BufferId partials = plan.addScratch("partial sums", plan.sumType(), count);
    plan.launch("reduce", {plan.input(), plan.size(), partials, count});
    plan.launchGroups("finish", 1, {partials, count, PlanBuilder::output()});
    plan.setDepth({partialDepth + compensatedDepth(plan, count) + treeDepth(plan.groupSize())});
}

/// The depth of one work-item's sum over all of its steps.
double stridingDepth(const PlanBuilder& plan) {
    return compensatedDepth(plan, plan.size() / (plan.groupCount() * plan.groupSize()));
}

void planCoarsened(PlanBuilder& plan) {
    planTwoLaunches(plan, plan.busyGroups(), stridingDepth(plan) + treeDepth(plan.groupSize()));
}

void planWave(PlanBuilder& plan) {
    plan.usePacks(plan.problem().type);
    plan.useWaves();
    planTwoLaunches(plan, plan.busyGroups(),
                    static_cast<double>(plan.items()) + stridingDepth(plan) + waveSumDepth(plan));
}

void planBlocked(PlanBuilder& plan) {
    plan.requireCpu();
    planTwoLaunches(plan, plan.busyWorkItems(), blockSumDepth(plan) + stridingDepth(plan));
}

TestCase::Facts reduceFacts() {
    return {.name = "reduce",
            .description = "Adds up all elements.",
            .defaultType = ElementType::F32,
            .variants = {{"coarsened",
                          "Many elements per work-item, then one tree per group. Portable.",
                          "reduce/coarsened.cl",
                          {{Generic, {.group = 256, .items = 8, .groupsPerUnit = 32}}},
                          planCoarsened},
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
            .preferred = {{Generic, {"coarsened"}},
                          {Gpu, {"wave", "coarsened"}},
                          {Nvidia, {"wave", "coarsened"}},
                          {Cpu, {"blocked", "coarsened"}}}};
}

class Reduce : public TestCase {
public:
    Reduce() : TestCase(reduceFacts()) {}

    [[nodiscard]] std::vector<PlannedBuffer> outputs(const Problem& problem) const override {
        return {{"sum", PlannedBuffer::Role::Output, sumTypeOf(problem.type), 1}};
    }

    void prepare(PlanBuilder& plan) const override { plan.useSums(sumTypeOf(plan.problem().type)); }

    void reference(const Problem& /*problem*/, ArrayView input, const Expect& expect) const override {
        input.visit([&]<typename T>(std::span<const T> values) {
            ReferenceSum<T> sum;
            for (const T value : values) {
                sum.add(value);
            }
            const std::array answer{sum.value()};
            if constexpr (std::is_floating_point_v<T>) {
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

const TestCase& reduceCase() {
    static const Reduce instance;
    return instance;
}

} // namespace kernelscope
