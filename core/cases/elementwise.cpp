// The variants that the cases square, halve and copy share. Each has a name, its idea, its file in kernels/,
// its default launch shape (Generic means for any device), and a function that plans its launch.

#include "cases/elementwise.hpp"

namespace kernelscope {
namespace {

using enum DeviceFamily;

void planTransform(PlanBuilder& plan) {
    plan.launch("transform", {plan.input(), PlanBuilder::output(), plan.size()});
}

void planVector(PlanBuilder& plan) {
    // A pack is a run of elements that a work-item moves as one vector.
    plan.usePacks(plan.problem().type);
    planTransform(plan);
}

void planStreaming(PlanBuilder& plan) {
    plan.requireCpu();
    // These indices identify buffers. For a case that works in place, input() is the output's buffer.
    plan.defineFlag("IN_PLACE", plan.input().index == PlanBuilder::output().index);
    planTransform(plan);
}

} // namespace

BuiltInCase::Facts elementwiseFacts(std::string name, std::string description, ElementType defaultType) {
    return {.name = std::move(name),
            .description = std::move(description),
            .defaultType = defaultType,
            .variants = {{"strided",
                          "Each work-item walks its own run, far from its neighbours.",
                          "elementwise/strided.cl",
                          {{Generic, {.group = 256, .items = 32}}},
                          planTransform},
                         {"coalesced",
                          "Neighbouring work-items take neighbouring elements. Portable.",
                          "elementwise/coalesced.cl",
                          {{Generic, {.group = 256, .items = 1}}},
                          planTransform},
                         {"vector",
                          "16-byte loads keep more bytes in flight. Tuned for GPUs.",
                          "elementwise/vector.cl",
                          {{Generic, {.group = 256, .items = 4, .scalesWithType = true}}},
                          planVector},
                         {"streaming",
                          "Long blocks, wide vectors and stores that bypass the cache. Tuned for CPUs.",
                          "elementwise/streaming.cl",
                          {{Generic, {.group = 1, .items = 32768, .scalesWithType = true}}},
                          planStreaming}},
            // The variants that `auto` tries on each family of devices. It takes the first that can run.
            .preferred = {
                {Generic, {"coalesced"}}, {Gpu, {"vector", "coalesced"}}, {Cpu, {"streaming", "coalesced"}}}};
}

} // namespace kernelscope
