#include "measure/execution.hpp"

namespace kernelscope {
namespace {

using Role = PlannedBuffer::Role;

Execution::Memory allocateBuffer(const Device& device, const PlannedBuffer& planned) {
    if (planned.role == Role::Input || planned.role == Role::Table) {
        const UntypedBuffer buffer(device, planned.type, planned.size);
        if (planned.role == Role::Table) {
            enqueueWrite(buffer, 0, planned.makeTable().view().bytes).wait();
        }
        return {planned, buffer, std::nullopt};
    }
    const UntypedBuffer guarded(device, ElementType::U8, roundUp(planned.bytes(), 16) + (2 * guardBytes));
    return {planned, guarded.region(guardBytes, planned.type, planned.size), guarded};
}

} // namespace

Execution::Execution(Device device, LaunchPlan plan) : device_(std::move(device)), plan_(std::move(plan)) {
    for (const Step& step : plan_.steps) {
        if (const auto* launch = std::get_if<Launch>(&step)) {
            requireFit(kernels_.emplace_back(device_, plan_.source, launch->kernel));
        }
    }
}

void Execution::requireFit(const Kernel& kernel) const {
    // Some drivers abort the process on a launch with too much local memory.
    if (kernel.localMemoryBytes() > device_.info().localMemoryBytes) {
        throw Unsupported("the kernel needs {} of local memory, and the device's limit is {}",
                          formatBytes(kernel.localMemoryBytes()),
                          formatBytes(device_.info().localMemoryBytes));
    }
    // NVIDIA's driver reports 256 for every kernel, yet launches any group that the source requires.
    const std::uint64_t group = plan_.dispatch.group.volume();
    if (group > kernel.maxGroupSize() && device_.info().nvidiaMajor == 0) {
        throw GroupTooLarge(group, kernel.maxGroupSize());
    }
}

void Execution::allocate() {
    for (const PlannedBuffer& planned : plan_.buffers) {
        memory_.push_back(allocateBuffer(device_, planned));
    }
    auto kernel = kernels_.begin();
    for (const Step& step : plan_.steps) {
        const auto* launch = std::get_if<Launch>(&step);
        if (launch == nullptr) {
            continue;
        }
        for (std::size_t index = 0; index < launch->arguments.size(); ++index) {
            if (const auto* id = std::get_if<BufferId>(&launch->arguments[index])) {
                kernel->setArgument(index, memory_.at(id->index).buffer);
            } else {
                kernel->setArgument(index, std::get<std::uint64_t>(launch->arguments[index]));
            }
        }
        ++kernel;
    }
}

const UntypedBuffer& Execution::input() const {
    return std::ranges::find(memory_, Role::Input, [](const Memory& each) { return each.planned.role; })
        ->buffer;
}

void Execution::poison(std::byte value) const {
    for (const Memory& each : memory_) {
        if (each.guarded) {
            enqueueFill(*each.guarded, value);
        }
    }
}

void Execution::restoreInput() const {
    for (const Memory& each : memory_) {
        if (each.planned.role == Role::InPlace && each.planned.size > 0) {
            enqueueCopy(input(), each.buffer);
        }
    }
}

std::vector<cl::Event> Execution::enqueue() const {
    std::vector<cl::Event> events;
    auto kernel = kernels_.begin();
    for (const Step& step : plan_.steps) {
        if (const auto* launch = std::get_if<Launch>(&step)) {
            events.push_back((kernel++)->enqueue(launch->grid, plan_.dispatch.group));
        } else {
            events.push_back(
                enqueueFill(memory_.at(std::get<Clear>(step).buffer.index).buffer, std::byte{0}));
        }
    }
    return events;
}

} // namespace kernelscope
