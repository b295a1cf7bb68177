#include "jobs/edited_plan.hpp"

#include "jobs/data_flow.hpp"

namespace kernelscope {
namespace {

/// An alternating argument is its `even` buffer if `takesEven`, and else its `odd` one.
KernelCall callOf(const Launch& launch, bool takesEven) {
    KernelCall call{launch.kernel};
    for (const Argument& argument : launch.arguments) {
        std::optional<std::size_t>& buffer = call.buffers.emplace_back();
        if (const auto* id = std::get_if<BufferId>(&argument)) {
            buffer = id->index;
        } else if (const auto* pair = std::get_if<Alternating>(&argument)) {
            buffer = takesEven ? pair->even.index : pair->odd.index;
        }
    }
    return call;
}

} // namespace

void watchInputOfEditedKernel(LaunchPlan& plan) {
    std::vector<std::string> texts{plan.source};
    for (const auto& [path, text] : plan.includes.texts) {
        texts.push_back(text);
    }
    std::vector<KernelCall> calls;
    for (const Step& step : plan.steps) {
        if (const auto* launch = std::get_if<Launch>(&step)) {
            calls.insert(calls.end(), {callOf(*launch, true), callOf(*launch, false)});
        }
    }
    const std::vector<bool> steers = steeringBuffers(texts, calls, plan.buffers.size());
    const auto input = std::ranges::find(plan.buffers, PlannedBuffer::Role::Input, &PlannedBuffer::role);
    if (plan.buffers.front().role == PlannedBuffer::Role::InPlace) {
        input->steers = steers.front(); // The kernels see only the output, which is restored from the input.
    } else {
        input->steers = steers[static_cast<std::size_t>(input - plan.buffers.begin())];
        input->role = PlannedBuffer::Role::Watched;
    }
}

} // namespace kernelscope
