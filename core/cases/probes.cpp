#include "cases/probes.hpp"

#include "plan/plan_builder.hpp"

namespace kernelscope {

Probe::Probe(const std::string& name)
    : BuiltInCase({.name = name,
                   .defaultType = ElementType::U32,
                   .variants = {Variant{.name = "probe",
                                        .sourceFile = "probes/" + name + ".cl",
                                        .defaultShapes = {{DeviceFamily::Generic, {.group = 256}},
                                                          {DeviceFamily::Cpu, {.group = 1}}},
                                        .plan = [this](PlanBuilder& builder) { plan(builder); }}},
                   .preferred = {{DeviceFamily::Generic, {"probe"}}}}) {}

void Probe::prepare(PlanBuilder& plan) const {
    plan.define("PACK_WIDTH", runsInWaves(plan.device()) ? 4 : 16);
}

HostSolver Probe::hostSolver(const Problem& /*problem*/) const {
    throw Unsupported("the host baseline runs no kernels");
}

std::vector<PlannedBuffer> Probe::outputs(const Problem& problem) const {
    return {{"output", PlannedBuffer::Role::Output, ElementType::U32, outputSize(problem)}};
}

Problem Probe::problem(std::uint64_t size, const std::map<std::string, std::uint64_t>& numbers) const {
    Problem made{.caseName = name(), .type = ElementType::U32, .size = size};
    for (const auto& [key, value] : numbers) {
        made.parameters[key] = fmt::to_string(value);
    }
    return made;
}

std::uint64_t Probe::number(const Problem& problem, const std::string& name) {
    return parseCount(problem.parameters.at(name));
}

void Probe::expectWords(std::span<const std::uint32_t> words, const Expect& expect) {
    forEachPiece(words,
                 [&](std::span<const std::uint32_t> piece) { expect({.values = ArrayView::of(piece)}); });
}

bool runsInWaves(const DeviceInfo& device) {
    return familyOf(device) != DeviceFamily::Cpu;
}

} // namespace kernelscope
