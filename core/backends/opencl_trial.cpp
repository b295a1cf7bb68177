#include "backends/opencl_trial.hpp"

#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "measure/comparison.hpp"
#include "measure/stopwatch.hpp"
#include "plan/garbage.hpp"

namespace kernelscope {
namespace {

using Role = PlannedBuffer::Role;

/// NVIDIA's driver rejects a work-group only at launch, if it needs more registers than a compute unit has.
cl::Event enqueueLaunch(const Kernel& kernel, const Launch& launch, const Extent& group) {
    try {
        return kernel.enqueue(launch.grid, group, launch.offset);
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
    : bench_(bench), plan_(std::move(plan)), hasGuards_(hasGuards),
      program_(plan_.source.empty() ? cl::Program()
                                    : bench.device.build(plan_.source, plan_.buildOptions, plan_.includes)) {
    for (const Step& step : plan_.steps) {
        if (const auto* launch = std::get_if<Launch>(&step)) {
            requireFit(
                kernels_.try_emplace(launch->kernel, bench_.device, program_, launch->kernel).first->second,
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
    const std::uint64_t group = plan_.groupOf(launch).volume();
    if (group > kernel.maxGroupSize() && device.nvidiaMajor == 0) {
        throw GroupTooLarge(group, kernel.maxGroupSize());
    }
}

bool OpenclTrial::passesWaveCheck() const {
    if (std::ranges::count(kernelNamesIn(program_), "check_waves") == 0) {
        return true; // The source does not use waves.
    }
    const Buffer<std::uint32_t> failed(bench_.device, std::vector{0U});
    Kernel check(bench_.device, program_, "check_waves");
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
    bench_.residents.dropOrphans();
    for (const PlannedBuffer& planned : plan_.buffers) {
        if (planned.isGuarded() && hasGuards_) {
            const UntypedBuffer guarded(bench_.device, ElementType::U8, guardedBytes(planned));
            memory_.push_back({guarded.region(guardBytes, planned.type, planned.size), guarded});
        } else {
            memory_.push_back({{bench_.device, planned.type, planned.size}, std::nullopt});
        }
        if (planned.image) {
            Memory& memory = memory_.back();
            memory.image.emplace(memory.guarded.value_or(memory.buffer), memory.guarded ? guardBytes : 0,
                                 planned.type, *planned.image, planned.shape);
        }
        if (planned.role == Role::Table) {
            enqueueWrite(memory_.back().buffer, 0, planned.makeTable().view().bytes).wait();
        }
        if (planned.role == Role::State) {
            enqueueClear(memory_.back().buffer);
        }
    }
    for (std::size_t index = 0; index < memory_.size(); ++index) {
        if (const auto& original = plan_.buffers[index].original) {
            memory_[index].original = buffer(original->index);
        }
    }
}

// OpenCL has no sub-buffers of sub-buffers, so a part is cut from the memory that includes the guards.
const UntypedBuffer& OpenclTrial::partOf(const BufferUse& use) {
    const Memory& memory = memory_.at(use.buffer);
    if (use.offset == 0) {
        return memory.buffer;
    }
    if (!parts_.contains(use)) {
        const ElementType type = memory.buffer.type();
        const std::uint64_t start = (memory.guarded ? guardBytes : 0) + (use.offset * byteSize(type));
        parts_.emplace(
            use,
            memory.guarded.value_or(memory.buffer).region(start, type, memory.buffer.size() - use.offset));
    }
    return parts_.at(use);
}

void OpenclTrial::setArguments(Kernel& kernel, const Launch& launch) {
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        std::visit(
            Overloaded{[&](BufferId id) { kernel.setArgument(index, buffer(id.index)); },
                       [&](const Alternating& pair) {
                           kernel.setArgument(index, buffer((runs_ % 2 == 0 ? pair.even : pair.odd).index));
                       },
                       [&](const BufferUse& use) {
                           const auto& image = memory_.at(use.buffer).image;
                           image ? kernel.setArgument(index, *image) : kernel.setArgument(index, partOf(use));
                       },
                       [&](std::uint64_t number) { kernel.setArgument(index, number); },
                       [&](const ValueBytes& value) { kernel.setValue(index, value.bytes); },
                       [&](LocalMemory local) { kernel.setLocalMemory(index, local.bytes); },
                       [&](NullPointer) { kernel.setNull(index); },
                       [&](const Sampler& sampler) {
                           cl::Sampler& made = samplers_[sampler];
                           made = made.get() != nullptr ? made : makeSampler(bench_.device, sampler);
                           kernel.setArgument(index, made);
                       }},
            launch.arguments[index]);
    }
}

const UntypedBuffer& OpenclTrial::input() const {
    const auto planned = std::ranges::find(plan_.buffers, Role::Input, &PlannedBuffer::role);
    return buffer(static_cast<std::size_t>(planned - plan_.buffers.begin()));
}

// The copies must never be why a job runs out of memory. A CPU has no bus to spare.
bool OpenclTrial::keepOnDevice(std::span<const std::shared_ptr<const HostArray>> arrays) {
    const DeviceInfo& device = bench_.device.info();
    std::uint64_t bytes = plan_.bytes();
    std::uint64_t largest = 0;
    for (const auto& array : arrays) {
        bytes += array->view().bytes.size();
        largest = std::max<std::uint64_t>(largest, array->view().bytes.size());
    }
    const bool fits = bytes <= device.memoryBytes / 2 && largest <= device.maxBufferBytes;
    arrays = arrays.first(fits && device.hasLong && !device.usesHostCores() ? arrays.size() : 0);
    bench_.residents.keepOnly(arrays);
    return !arrays.empty();
}

bool OpenclTrial::surelyHolds(std::size_t buffer, std::uint64_t first, ArrayView values, Tolerance tolerance,
                              std::span<const float> scales) {
    copyImagesToBuffers();
    return bench_.residents.confirm(memory_.at(buffer).buffer, first, values, tolerance, scales);
}

std::optional<double> OpenclTrial::load(std::span<const ArrayView> inputs) {
    allocate();
    double microseconds = 0;
    for (std::size_t index = 0; index < memory_.size(); ++index) {
        if (!plan_.buffers[index].isUploaded()) {
            continue;
        }
        const ArrayView input = std::exchange(inputs, inputs.subspan(1)).front();
        if (bench_.residents.fill(buffer(index), input)) {
            continue;
        }
        // A driver may allocate on first use. Touch the buffer first, so that this is not timed as upload.
        // A simulator times nothing, and takes seconds to fill a large buffer.
        if (hasGuards_) {
            enqueueFill(buffer(index), std::byte{0}).wait();
        }
        const Stopwatch stopwatch;
        if (!input.bytes.empty()) {
            enqueueWrite(buffer(index), 0, input.bytes).wait();
        }
        microseconds += stopwatch.microseconds();
    }
    return microseconds;
}

void OpenclTrial::keep(std::size_t buffer, ArrayView values) {
    const UntypedBuffer original(bench_.device, values.type, values.size());
    writeValues(original, values);
    memory_.at(buffer).original = original;
}

void OpenclTrial::writeValues(const UntypedBuffer& target, ArrayView values) const {
    if (bench_.residents.fill(target, values)) {
        return;
    }
    if (bench_.device.info().usesHostCores() && !values.bytes.empty()) {
        enqueueWrite(target, 0, values.bytes).wait();
        return;
    }
    // A GPU reads pinned memory several times as fast. We fill one half while it reads the other.
    const std::span<std::byte> staging = bench_.staging.bytes();
    const std::uint64_t step = staging.size() / 2;
    cl::Event onItsWay;
    for (std::uint64_t first = 0; first < values.bytes.size(); first += step) {
        const auto piece = values.bytes.subspan(first, std::min(step, values.bytes.size() - first));
        const auto half = staging.subspan(first % staging.size(), piece.size());
        copyOnAllCores(piece, half);
        if (first > 0) {
            onItsWay.wait();
        }
        onItsWay = enqueueWrite(target, first, half);
        bench_.device.queue().flush();
    }
    bench_.device.queue().finish();
}

void OpenclTrial::setInput(std::size_t buffer, ArrayView values) {
    const Memory& memory = memory_.at(buffer);
    writeValues(memory.original.value_or(memory.buffer), values);
    if (memory.image) {
        memory.image->enqueueCopyFromBuffer();
    }
}

void OpenclTrial::setOutput(std::size_t buffer, ArrayView values) {
    writeValues(memory_.at(buffer).buffer, values);
}

// State keeps its contents, so that a later validation tests what the timed runs have left in it.
void OpenclTrial::poisonContents(Garbage garbage) const {
    for (std::size_t index = 0; index < memory_.size(); ++index) {
        const Memory& memory = memory_[index];
        const PlannedBuffer& planned = plan_.buffers[index];
        const bool startsAsGarbage = planned.role == Role::Output || planned.role == Role::Scratch;
        if (!memory.guarded || !startsAsGarbage || memory.original) {
            continue;
        }
        enqueueFill(*memory.guarded, garbageByte(garbage, planned.type), guardBytes, planned.bytes());
        if (memory.image) {
            memory.image->enqueueCopyFromBuffer();
        }
    }
    restoreInput();
}

void OpenclTrial::poisonGuards(std::size_t index, Garbage garbage) const {
    const PlannedBuffer& planned = plan_.buffers[index];
    const UntypedBuffer& guarded = guardedBuffer(index);
    const std::uint64_t end = guardBytes + planned.bytes();
    if (plan_.hasGuardPattern(index)) {
        const std::vector<std::byte> pattern = guardPatternOf(index, planned.type, garbage);
        waitFor({enqueueWrite(guarded, 0, std::span(pattern).first(guardBytes)),
                 enqueueWrite(guarded, end, std::span(pattern).first(guarded.size() - end))});
    } else {
        enqueueFill(guarded, garbageByte(garbage, planned.type), 0, guardBytes);
        enqueueFill(guarded, garbageByte(garbage, planned.type), end, guarded.size() - end);
    }
}

void OpenclTrial::poison(Garbage garbage) {
    for (std::size_t index = 0; index < memory_.size(); ++index) {
        const Memory& memory = memory_[index];
        if (memory.guarded) {
            poisonGuards(index, garbage);
        }
        if (memory.image && plan_.buffers[index].isUploaded()) {
            memory.image->enqueueCopyFromBuffer();
        }
    }
    poisonContents(garbage);
    hasUnreadImages_ = false;
    bench_.device.queue().finish();
}

// The guards are filled only once, so that they show a stray write of any sample.
void OpenclTrial::poisonBeforeEachSample(Garbage garbage) {
    poison(garbage);
    garbageOfSamples_ = garbage;
}

void OpenclTrial::restoreInput() const {
    for (const Memory& memory : memory_) {
        if (memory.original && memory.buffer.size() > 0) {
            enqueueCopy(*memory.original, memory.buffer);
        }
        if (memory.original && memory.image) {
            memory.image->enqueueCopyFromBuffer();
        }
    }
}

cl::Event OpenclTrial::enqueueStep(const Step& step) {
    if (const auto* launch = std::get_if<Launch>(&step)) {
        Kernel& kernel = kernels_.at(launch->kernel);
        setArguments(kernel, *launch);
        return enqueueLaunch(kernel, *launch, plan_.groupOf(*launch));
    }
    return enqueueClear(buffer(std::get<Clear>(step).buffer.index));
}

bool OpenclTrial::isRaised(BufferId flag) const {
    HostArray value(plan_.buffers[flag.index].type, 1);
    waitFor({enqueueRead(buffer(flag.index), 0, value.bytes())});
    return value.view().visit([](auto element) { return element.front() != 0; });
}

std::vector<cl::Event> OpenclTrial::enqueue() {
    std::vector<cl::Event> events;
    lastSteps_.clear();
    lastRun_ = {};
    std::uint64_t rounds = 0;
    for (std::size_t step = 0; step < plan_.steps.size();) {
        events.push_back(enqueueStep(plan_.steps[step]));
        lastSteps_.push_back(step);
        const auto loop = std::ranges::find(plan_.loops, step++, &StepLoop::last);
        if (loop == plan_.loops.end()) {
            continue;
        }
        const bool goesOn = isRaised(loop->flag);
        if (goesOn && ++rounds < loop->mostRounds) {
            step = loop->first;
        } else {
            rounds = 0;
            lastRun_.hasCutALoopShort |= goesOn;
        }
        if (events.size() > maxLaunchesInLoops) {
            throw Unsupported("one sample has more than the limit of {} launches, and a loop's flag is still "
                              "raised",
                              withThousands(maxLaunchesInLoops));
        }
    }
    lastRun_.commands = events.size();
    hasUnreadImages_ = hasGuards_;
    ++runs_;
    return events;
}

std::vector<Step> OpenclTrial::takeNextRun() {
    std::vector<Step> steps = plan_.steps;
    for (Step& step : steps) {
        auto* launch = std::get_if<Launch>(&step);
        for (Argument& argument : launch != nullptr ? std::span(launch->arguments) : std::span<Argument>()) {
            if (const auto* pair = std::get_if<Alternating>(&argument)) {
                argument = BufferId(runs_ % 2 == 0 ? pair->even : pair->odd);
            }
        }
    }
    ++runs_;
    return steps;
}

const UntypedBuffer& OpenclTrial::guardedBuffer(std::size_t index) const {
    const Memory& memory = memory_.at(index);
    return memory.guarded ? *memory.guarded : memory.buffer;
}

void OpenclTrial::run() {
    const Stopwatch stopwatch;
    const std::vector<cl::Event> events = enqueue();
    waitFor(events);
    lastRun_.microseconds = bench_.timer.spanOf(events).value_or(stopwatch.microseconds());
}

void OpenclTrial::copyImagesToBuffers() {
    if (!std::exchange(hasUnreadImages_, false)) {
        return;
    }
    for (const Memory& memory : memory_) {
        if (memory.image) {
            memory.image->enqueueCopyToBuffer();
        }
    }
}

void OpenclTrial::runBackToBack(std::uint64_t count) {
    std::vector<cl::Event> latest;
    for (; count > 0; --count) {
        restoreInput();
        latest = enqueue();
    }
    waitFor(latest);
}

std::span<const std::byte> OpenclTrial::read(std::size_t buffer, std::uint64_t first, std::uint64_t count) {
    copyImagesToBuffers();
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
    if (garbageOfSamples_) {
        poisonContents(*garbageOfSamples_);
    } else {
        restoreInput();
    }
    const auto commands = [&] {
        std::vector<cl::Event> events = enqueue();
        enqueueCopyBack(copyBackBytes, events);
        return events;
    };
    return bench_.timer.time(cache, commands, !plan_.loops.empty());
}

} // namespace kernelscope
