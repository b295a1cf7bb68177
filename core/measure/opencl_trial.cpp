#include "measure/opencl_trial.hpp"

#include "measure/stopwatch.hpp"

namespace kernelscope {
namespace {

using Role = PlannedBuffer::Role;

} // namespace

OpenclTrial::OpenclTrial(OpenclBench& bench, LaunchPlan plan) : bench_(bench), plan_(std::move(plan)) {
    for (const Step& step : plan_.steps) {
        if (const auto* launch = std::get_if<Launch>(&step)) {
            requireFit(
                kernels_.emplace_back(bench_.device, plan_.source, launch->kernel, plan_.buildOptions));
        }
    }
}

void OpenclTrial::requireFit(const Kernel& kernel) const {
    const DeviceInfo& device = bench_.device.info();
    // Some drivers abort the process on a launch with too much local memory.
    if (kernel.localMemoryBytes() > device.localMemoryBytes) {
        throw Unsupported("the kernel needs {} of local memory, and the device's limit is {}",
                          formatBytes(kernel.localMemoryBytes()), formatBytes(device.localMemoryBytes));
    }
    // NVIDIA's driver launches any group that the source requires, whatever limit it reports.
    const std::uint64_t group = plan_.dispatch.group.volume();
    if (group > kernel.maxGroupSize() && device.nvidiaMajor == 0) {
        throw GroupTooLarge(group, kernel.maxGroupSize());
    }
}

bool OpenclTrial::passesWaveCheck() const {
    if (plan_.source.find("check_waves") == std::string::npos) {
        return true; // a user's source that has no use for waves
    }
    const Buffer<std::uint32_t> failed(bench_.device, std::vector{0U});
    Kernel check(bench_.device, plan_.source, "check_waves", plan_.buildOptions);
    check.setArgument(0, failed);
    check.enqueue(plan_.dispatch.group, plan_.dispatch.group).wait();
    return failed.read().front() == 0;
}

void OpenclTrial::allocate() {
    for (const PlannedBuffer& planned : plan_.buffers) {
        if (planned.isGuarded()) {
            const UntypedBuffer guarded(bench_.device, ElementType::U8, guardedBytes(planned));
            memory_.push_back({guarded.region(guardBytes, planned.type, planned.size), guarded});
        } else {
            memory_.push_back({{bench_.device, planned.type, planned.size}, std::nullopt});
        }
        if (planned.role == Role::Table) {
            enqueueWrite(memory_.back().buffer, 0, planned.makeTable().view().bytes).wait();
        }
        if (planned.role == Role::State) {
            enqueueFill(memory_.back().buffer, std::byte{0});
        }
    }
}

void OpenclTrial::setArguments(Kernel& kernel, const Launch& launch) const {
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        if (const auto* id = std::get_if<BufferId>(&launch.arguments[index])) {
            kernel.setArgument(index, buffer(id->index));
        } else if (const auto* pair = std::get_if<Alternating>(&launch.arguments[index])) {
            kernel.setArgument(index, buffer((runs_ % 2 == 0 ? pair->even : pair->odd).index));
        } else {
            kernel.setArgument(index, std::get<std::uint64_t>(launch.arguments[index]));
        }
    }
}

const UntypedBuffer& OpenclTrial::input() const {
    const auto planned = std::ranges::find(plan_.buffers, Role::Input, &PlannedBuffer::role);
    return buffer(static_cast<std::size_t>(planned - plan_.buffers.begin()));
}

std::optional<double> OpenclTrial::load(ArrayView values) {
    allocate();
    // A driver may allocate at first use, which is no part of the transfer.
    enqueueFill(input(), std::byte{0}).wait();
    const Stopwatch stopwatch;
    if (!values.bytes.empty()) {
        enqueueWrite(input(), 0, values.bytes).wait();
    }
    return stopwatch.microseconds();
}

void OpenclTrial::poison(std::byte poison) {
    for (std::size_t index = 0; index < memory_.size(); ++index) {
        const auto& guarded = memory_[index].guarded;
        if (guarded && plan_.buffers[index].role == Role::State) {
            // Its contents stay, so that the second validation also tests what the timed runs left in it.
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
    if (plan_.buffers.front().role == Role::InPlace && input().size() > 0) {
        enqueueCopy(input(), buffer(0));
    }
}

std::vector<cl::Event> OpenclTrial::enqueue() {
    std::vector<cl::Event> events;
    auto kernel = kernels_.begin();
    for (const Step& step : plan_.steps) {
        if (const auto* launch = std::get_if<Launch>(&step)) {
            setArguments(*kernel, *launch);
            events.push_back((kernel++)->enqueue(launch->grid, plan_.dispatch.group));
        } else {
            events.push_back(enqueueFill(buffer(std::get<Clear>(step).buffer.index), std::byte{0}));
        }
    }
    ++runs_;
    return events;
}

void OpenclTrial::run() {
    cl::WaitForEvents(enqueue());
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
        // No larger than the input, to bound host memory. A larger answer goes round it.
        const std::uint64_t bytes =
            std::min(copyBackBytes.front(), input().size() * byteSize(input().type()));
        copyBackTarget_ = std::make_unique<PinnedMemory>(bench_.device, std::max(MiB, bytes));
    }
    restoreInput();
    return bench_.timer.time(cache, [&] {
        std::vector<cl::Event> events = enqueue();
        enqueueCopyBack(copyBackBytes, events);
        return events;
    });
}

std::vector<Span> OpenclTrial::lastSpans() const {
    std::vector<Span> spans = bench_.timer.lastSpans();
    for (std::size_t index = 0; index < spans.size(); ++index) {
        if (index >= plan_.steps.size()) {
            spans[index].name = "copy back";
        } else if (const auto* launch = std::get_if<Launch>(&plan_.steps[index])) {
            spans[index].name = launch->kernel;
        } else {
            spans[index].name =
                "clear " + plan_.buffers[std::get<Clear>(plan_.steps[index]).buffer.index].name;
        }
    }
    return spans;
}

Build OpenclTrial::describeBuild() const {
    constexpr std::size_t mostBytes = 2 * MiB;
    Build build{plan_.source, plan_.buildOptions, kernels_.at(0).buildLog().substr(0, mostBytes),
                kernels_.at(0).ptx().substr(0, mostBytes)};
    for (const Kernel& kernel : kernels_) {
        if (KernelFacts facts = kernel.facts(); std::ranges::count(build.kernels, facts) == 0) {
            build.kernels.push_back(std::move(facts));
        }
    }
    return build;
}

} // namespace kernelscope
