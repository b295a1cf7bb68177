#include "backends/opencl_trial.hpp"

#include "measure/stopwatch.hpp"

namespace kernelscope {
namespace {

using Role = PlannedBuffer::Role;

/// NVIDIA's driver rejects a work-group only at launch, if it needs more registers than a compute unit has.
cl::Event enqueueLaunch(const Kernel& kernel, const Extent& grid, const Extent& group) {
    try {
        return kernel.enqueue(grid, group);
    } catch (const cl::Error& error) {
        const bool blamesGroup =
            error.err() == CL_OUT_OF_RESOURCES || error.err() == CL_INVALID_WORK_GROUP_SIZE;
        if (blamesGroup && group.volume() > kernel.maxGroupSize()) {
            throw GroupTooLarge(group.volume(), kernel.maxGroupSize());
        }
        throw;
    }
}

} // namespace

OpenclTrial::OpenclTrial(OpenclBench& bench, LaunchPlan plan, bool hasGuards)
    : bench_(bench), plan_(std::move(plan)), hasGuards_(hasGuards) {
    for (const Step& step : plan_.steps) {
        if (const auto* launch = std::get_if<Launch>(&step)) {
            requireFit(kernels_.emplace_back(bench_.device, plan_.source, launch->kernel, plan_.buildOptions),
                       *launch);
        }
    }
}

void OpenclTrial::requireFit(const Kernel& kernel, const Launch& launch) const {
    std::uint64_t localBytes = kernel.localMemoryBytes();
    for (const Argument& argument : launch.arguments) {
        localBytes +=
            std::holds_alternative<LocalMemory>(argument) ? std::get<LocalMemory>(argument).bytes : 0;
    }
    const DeviceInfo& device = bench_.device.info();
    // Some drivers abort the process on a launch with too much local memory.
    if (localBytes > device.localMemoryBytes) {
        throw TooMuchLocalMemory("the kernel needs {} of local memory, and the device's limit is {}",
                                 formatBytes(localBytes), formatBytes(device.localMemoryBytes));
    }
    // NVIDIA's driver can launch the work-group size that the source requires, even above its reported limit.
    const std::uint64_t group = plan_.dispatch.group.volume();
    if (group > kernel.maxGroupSize() && device.nvidiaMajor == 0) {
        throw GroupTooLarge(group, kernel.maxGroupSize());
    }
}

bool OpenclTrial::passesWaveCheck() const {
    if (plan_.source.find("check_waves") == std::string::npos) {
        return true; // an edited source that does not use waves
    }
    const Buffer<std::uint32_t> failed(bench_.device, std::vector{0U});
    Kernel check(bench_.device, plan_.source, "check_waves", plan_.buildOptions);
    check.setArgument(0, failed);
    check.enqueue(plan_.dispatch.group, plan_.dispatch.group).wait();
    return failed.read().front() == 0;
}

cl::Event OpenclTrial::enqueueClear(const UntypedBuffer& target) const {
    if (hasGuards_ || target.size() == 0) {
        return enqueueFill(target, std::byte{0});
    }
    // Oclgrind treats a buffer as initialised only if a single write covers it, and a fill counts as many.
    const std::vector<std::byte> zeros(target.size() * byteSize(target.type()));
    cl::Event written = enqueueWrite(target, 0, zeros);
    written.wait();
    return written;
}

void OpenclTrial::allocate() {
    for (const PlannedBuffer& planned : plan_.buffers) {
        if (planned.isGuarded() && hasGuards_) {
            const UntypedBuffer guarded(bench_.device, ElementType::U8, guardedBytes(planned));
            memory_.push_back({guarded.region(guardBytes, planned.type, planned.size), guarded});
        } else {
            memory_.push_back({{bench_.device, planned.type, planned.size}, std::nullopt});
        }
        if (planned.role == Role::Table) {
            enqueueWrite(memory_.back().buffer, 0, planned.makeTable().view().bytes).wait();
        }
        if (planned.role == Role::State) {
            enqueueClear(memory_.back().buffer);
        }
    }
}

void OpenclTrial::setArguments(Kernel& kernel, const Launch& launch) const {
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        if (const auto* id = std::get_if<BufferId>(&launch.arguments[index])) {
            kernel.setArgument(index, buffer(id->index));
        } else if (const auto* pair = std::get_if<Alternating>(&launch.arguments[index])) {
            kernel.setArgument(index, buffer((runs_ % 2 == 0 ? pair->even : pair->odd).index));
        } else if (const auto* scalar = std::get_if<Scalar>(&launch.arguments[index])) {
            kernel.setValue(index, scalar->bytes);
        } else if (const auto* local = std::get_if<LocalMemory>(&launch.arguments[index])) {
            kernel.setLocalMemory(index, local->bytes);
        } else {
            kernel.setArgument(index, std::get<std::uint64_t>(launch.arguments[index]));
        }
    }
}

const UntypedBuffer& OpenclTrial::input() const {
    const auto planned = std::ranges::find(plan_.buffers, Role::Input, &PlannedBuffer::role);
    return buffer(static_cast<std::size_t>(planned - plan_.buffers.begin()));
}

std::optional<double> OpenclTrial::load(std::span<const ArrayView> inputs) {
    allocate();
    double microseconds = 0;
    for (std::size_t index = 0; index < memory_.size(); ++index) {
        if (plan_.buffers[index].role != Role::Input) {
            continue;
        }
        // A driver may allocate on first use. Touch the buffer first, so that this is not timed as upload.
        enqueueFill(buffer(index), std::byte{0}).wait();
        const Stopwatch stopwatch;
        if (!inputs.front().bytes.empty()) {
            enqueueWrite(buffer(index), 0, inputs.front().bytes).wait();
        }
        microseconds += stopwatch.microseconds();
        inputs = inputs.subspan(1);
    }
    return microseconds;
}

void OpenclTrial::poison(std::byte poison) {
    for (std::size_t index = 0; index < memory_.size(); ++index) {
        const auto& guarded = memory_[index].guarded;
        if (guarded && plan_.buffers[index].role == Role::State) {
            // Poison only the guards, so that the second validation tests the state left by the timed runs.
            const std::uint64_t end = guardBytes + plan_.buffers[index].bytes();
            enqueueFill(*guarded, poison, 0, guardBytes);
            enqueueFill(*guarded, poison, end, guarded->size() - end);
        } else if (guarded) {
            enqueueFill(*guarded, poison);
        }
    }
    restoreInput();
    bench_.device.queue().finish();
}

void OpenclTrial::restoreInput() const {
    for (std::size_t index = 0; index < memory_.size(); ++index) {
        if (const PlannedBuffer& planned = plan_.buffers[index];
            planned.role == Role::InPlace && planned.size > 0) {
            enqueueCopy(buffer(planned.original.index), buffer(index));
        }
    }
}

cl::Event OpenclTrial::enqueueStep(const Step& step, std::vector<Kernel>::iterator& kernel) const {
    if (const auto* launch = std::get_if<Launch>(&step)) {
        setArguments(*kernel, *launch);
        return enqueueLaunch(*kernel++, launch->grid, plan_.dispatch.group);
    }
    return enqueueClear(buffer(std::get<Clear>(step).buffer.index));
}

std::vector<cl::Event> OpenclTrial::enqueue() {
    std::vector<cl::Event> events;
    events.reserve(plan_.steps.size());
    auto kernel = kernels_.begin();
    for (const Step& step : plan_.steps) {
        events.push_back(enqueueStep(step, kernel));
    }
    ++runs_;
    return events;
}

void OpenclTrial::run() {
    waitFor(enqueue());
}

std::span<const std::byte> OpenclTrial::read(std::size_t buffer, std::uint64_t first, std::uint64_t count) {
    const std::span<std::byte> bytes = bench_.staging.bytes().first(count);
    if (const auto& guarded = memory_.at(buffer).guarded; guarded && count > 0) {
        enqueueRead(*guarded, first, bytes).wait();
    }
    return bytes;
}

void OpenclTrial::enqueueCopyBack(std::span<const std::uint64_t> bytes,
                                  std::vector<cl::Event>& events) const {
    for (std::size_t output = 0; output < bytes.size(); ++output) {
        const std::span<std::byte> target = copyBackTarget_->bytes();
        for (std::uint64_t first = 0; first < bytes[output]; first += target.size()) {
            events.push_back(enqueueRead(buffer(output), first,
                                         target.first(std::min(target.size(), bytes[output] - first))));
        }
    }
}

std::optional<double> OpenclTrial::time(CacheState cache, std::span<const std::uint64_t> copyBackBytes) {
    if (!copyBackBytes.empty() && !copyBackTarget_) {
        // Cap the host buffer at 1 GiB. A larger output is read into it in chunks.
        const std::uint64_t bytes = std::min(copyBackBytes.front(), GiB);
        copyBackTarget_ = std::make_unique<PinnedMemory>(bench_.device, std::max(MiB, bytes));
    }
    restoreInput();
    return bench_.timer.time(cache, [&] {
        std::vector<cl::Event> events = enqueue();
        enqueueCopyBack(copyBackBytes, events);
        return events;
    });
}

} // namespace kernelscope
