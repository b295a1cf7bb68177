// The parts of DeviceTrial that show its build, its launches and its memory. They serve a row of results, a
// trace (the contents of the buffers after each step, which lessons display), and an Instrument, which makes
// a run step by step to find what each source line costs.

#include "backends/device_trial.hpp"
#include "plan/garbage.hpp"

namespace kernelscope {

std::string DeviceTrial::nameOfStep(const Step& step) const {
    if (const auto* launch = std::get_if<Launch>(&step)) {
        return launch->kernel;
    }
    return "clear " + plan_.buffers[std::get<Clear>(step).buffer.index].name;
}

// The start and duration of each command of the latest sample. The timer does not know their names. The
// plan's steps come first, and any commands after them read the outputs back.
std::vector<Span> DeviceTrial::lastSpans() const {
    std::vector<Span> spans = resources_.timer.lastSpans();
    for (std::size_t index = 0; index < spans.size(); ++index) {
        if (index < lastSteps_.size()) {
            spans[index].name = nameOfStep(plan_.steps[lastSteps_[index]]);
        } else {
            spans[index].name = "copy back";
        }
    }
    return spans;
}

Build DeviceTrial::describeBuild() const {
    // All kernels come from one program, so any of them has its log and its PTX.
    const DeviceKernel& any = *kernels_.begin()->second;
    Build build{plan_.source, plan_.buildOptions, any.buildLog().substr(0, Build::mostBytes),
                any.ptx().substr(0, Build::mostBytes)};
    for (const Step& step : plan_.steps) {
        // List each kernel once, in the order of its first launch.
        const auto* launch = std::get_if<Launch>(&step);
        if (launch != nullptr && std::ranges::count(build.kernels, launch->kernel, &KernelFacts::name) == 0) {
            build.kernels.push_back(kernels_.at(launch->kernel)->facts());
        }
    }
    return build;
}

TracedArray DeviceTrial::tracedArrayOf(std::size_t buffer, Garbage garbage) const {
    const PlannedBuffer& planned = plan_.buffers[buffer];
    HostArray values(planned.type, std::min(planned.size, mostTracedElements));
    device_.wait(device_.read(bufferAt(buffer), 0, values.bytes()));

    TracedArray array{planned.name};
    for (std::uint64_t index = 0; index < values.size(); ++index) {
        const ArrayView element = values.view().slice(index, 1);
        const bool isStillGarbage = std::ranges::count(element.bytes, garbageByte(garbage, planned.type)) ==
                                    std::ssize(element.bytes);
        if (isStillGarbage) {
            array.values.emplace_back();
        } else {
            array.values.emplace_back(
                element.visit([](auto typed) { return static_cast<double>(typed[0]); }));
        }
    }
    return array;
}

std::vector<TracedArray> DeviceTrial::snapshot(Garbage garbage) const {
    const auto outputCount = std::ranges::count_if(plan_.buffers, &PlannedBuffer::isOutput);
    std::vector<TracedArray> arrays;
    for (std::size_t index = 0; index < plan_.buffers.size(); ++index) {
        const PlannedBuffer& planned = plan_.buffers[index];
        // The kernels of an in-place case never see the input, which only serves to restore the output.
        const bool isOnlyAnOriginal = planned.role == PlannedBuffer::Role::Input &&
                                      plan_.buffers.front().role == PlannedBuffer::Role::InPlace;
        // A Table holds only constants from the host, so there is nothing to see in it either.
        if (planned.role == PlannedBuffer::Role::Table || planned.size == 0 || isOnlyAnOriginal) {
            continue;
        }
        // The plan lists its outputs first, but a trace shows input, scratch and then outputs. Any other
        // buffer is therefore inserted before the outputs.
        auto position = arrays.end();
        if (!planned.isOutput()) {
            position -= std::min(outputCount, std::ssize(arrays));
        }
        arrays.insert(position, tracedArrayOf(index, garbage));
    }
    return arrays;
}

void DeviceTrial::trace(Garbage garbage, RunObserver& observer) {
    // A pass is one step of the plan. This first report has no step, and shows the memory before the run.
    observer.passEnded({.memory = snapshot(garbage)});
    const std::uint64_t groupSize = plan_.dispatch.group.volume();
    for (const Step& step : plan_.steps) {
        const ObservedWait wait(observer, "a launch");
        enqueueStep(step);
        device_.finish();         // Waiting for the event alone may leave what the kernel printed unflushed.
        std::uint64_t groups = 0; // A step that only clears a buffer has none.
        if (const auto* launch = std::get_if<Launch>(&step)) {
            groups = launch->grid.volume() / groupSize;
        }
        observer.passEnded({nameOfStep(step), groups, groupSize, snapshot(garbage)});
    }
    ++runs_;
}

std::vector<Step> DeviceTrial::takeNextRun() {
    std::vector<Step> steps = plan_.steps;
    for (Step& step : steps) {
        auto* launch = std::get_if<Launch>(&step);
        if (launch == nullptr) {
            continue;
        }
        for (Argument& argument : launch->arguments) {
            // Such an argument swaps two buffers from run to run. The parity of `runs_` picks this run's.
            if (const auto* pair = std::get_if<Alternating>(&argument)) {
                argument = nextOf(*pair);
            }
        }
    }
    ++runs_;
    return steps;
}

void DeviceTrial::runStep(const Step& step) {
    device_.wait(enqueueStep(step));
}

// A "whole" buffer includes the guards around its contents, if it has any.
std::uint64_t DeviceTrial::addressOfWhole(std::size_t buffer) {
    return device_.utilityKernels().addressOf(*memory_.wholeBuffer(buffer));
}

std::uint64_t DeviceTrial::bytesOfWhole(std::size_t buffer) const {
    return memory_.wholeBuffer(buffer)->bytes();
}

void DeviceTrial::readWhole(std::size_t buffer, std::span<std::byte> bytes) {
    if (!bytes.empty()) {
        device_.wait(device_.read(*memory_.wholeBuffer(buffer), 0, bytes));
    }
}

void DeviceTrial::writeWhole(std::size_t buffer, std::span<const std::byte> bytes) {
    if (!bytes.empty()) {
        device_.wait(device_.write(*memory_.wholeBuffer(buffer), 0, bytes));
    }
}

} // namespace kernelscope
