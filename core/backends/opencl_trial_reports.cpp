// The parts of OpenclTrial that report on its build, its launches and its memory.

#include "backends/opencl_trial.hpp"
#include "plan/garbage.hpp"

namespace kernelscope {

std::string OpenclTrial::nameOfStep(const Step& step) const {
    const auto* launch = std::get_if<Launch>(&step);
    return launch != nullptr ? launch->kernel
                             : "clear " + plan_.buffers[std::get<Clear>(step).buffer.index].name;
}

std::vector<Span> OpenclTrial::lastSpans() const {
    std::vector<Span> spans = bench_.timer.lastSpans();
    for (std::size_t index = 0; index < spans.size(); ++index) {
        spans[index].name =
            index < lastSteps_.size() ? nameOfStep(plan_.steps[lastSteps_[index]]) : "copy back";
    }
    return spans;
}

Build OpenclTrial::describeBuild() const {
    const Kernel& any = kernels_.begin()->second;
    Build build{plan_.source, plan_.buildOptions, any.buildLog().substr(0, Build::mostBytes),
                any.ptx().substr(0, Build::mostBytes)};
    for (const Step& step : plan_.steps) {
        if (const auto* launch = std::get_if<Launch>(&step);
            launch != nullptr && std::ranges::count(build.kernels, launch->kernel, &KernelFacts::name) == 0) {
            build.kernels.push_back(kernels_.at(launch->kernel).facts());
        }
    }
    return build;
}

std::vector<TracedArray> OpenclTrial::snapshot(Garbage garbage) const {
    std::vector<TracedArray> memory;
    for (std::size_t index = 0; index < memory_.size(); ++index) {
        const PlannedBuffer& planned = plan_.buffers[index];
        const bool isOnlyAnOriginal = planned.role == PlannedBuffer::Role::Input &&
                                      plan_.buffers.front().role == PlannedBuffer::Role::InPlace;
        if (planned.role == PlannedBuffer::Role::Table || planned.size == 0 || isOnlyAnOriginal) {
            continue;
        }
        HostArray values(planned.type, std::min(planned.size, mostTracedElements));
        enqueueRead(buffer(index), 0, values.bytes()).wait();
        TracedArray array{planned.name};
        for (std::uint64_t element = 0; element < values.size(); ++element) {
            const ArrayView one = values.view().slice(element, 1);
            const bool isWritten =
                std::ranges::count(one.bytes, garbageByte(garbage, planned.type)) < std::ssize(one.bytes);
            array.values.push_back(
                isWritten ? std::optional(one.visit([](auto value) { return static_cast<double>(value[0]); }))
                          : std::nullopt);
        }
        // In the order in which the data flows: input, scratch, outputs.
        const auto outputs = std::ranges::count_if(plan_.buffers, &PlannedBuffer::isOutput);
        memory.insert(planned.isOutput() ? memory.end()
                                         : memory.end() - std::min(outputs, std::ssize(memory)),
                      std::move(array));
    }
    return memory;
}

void OpenclTrial::trace(Garbage garbage, RunObserver& observer) {
    observer.passEnded({.memory = snapshot(garbage)});
    for (const Step& step : plan_.steps) {
        const ObservedWait wait(observer, "a launch");
        enqueueStep(step);
        bench_.device.queue().finish(); // only this is sure to flush what the kernel printed
        const auto* launch = std::get_if<Launch>(&step);
        const std::uint64_t groupSize = plan_.dispatch.group.volume();
        observer.passEnded({nameOfStep(step), launch != nullptr ? launch->grid.volume() / groupSize : 0,
                            groupSize, snapshot(garbage)});
    }
    ++runs_;
}

} // namespace kernelscope
