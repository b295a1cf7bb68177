#include "backends/device_trial.hpp"

#include "base/limits.hpp"
#include "base/overloaded.hpp"
#include "measure/stopwatch.hpp"

namespace kernelscope {

DeviceTrial::DeviceTrial(TrialResources& resources, LaunchPlan plan, bool hasGuards)
    : resources_(resources), device_(resources.device), plan_(std::move(plan)),
      memory_(resources, plan_, hasGuards) {
    if (plan_.source.empty()) {
        return; // A subclass launches a library's kernels.
    }
    program_ = device_.compiler().build(plan_.source, plan_.buildOptions, plan_.includes);
    for (const Step& step : plan_.steps) {
        if (const auto* launch = std::get_if<Launch>(&step)) {
            std::unique_ptr<DeviceKernel>& kernel = kernels_[launch->kernel];
            if (!kernel) {
                kernel = program_->kernel(launch->kernel);
            }
            requireFit(*kernel, *launch);
        }
    }
}

void DeviceTrial::requireFit(const DeviceKernel& kernel, const Launch& launch) const {
    std::uint64_t localBytes = kernel.localMemoryBytes();
    for (const Argument& argument : launch.arguments) {
        if (const auto* local = std::get_if<LocalMemory>(&argument)) {
            localBytes += local->bytes;
        }
    }
    // Some drivers abort the process on a launch with too much local memory.
    const std::uint64_t limit = device_.info().localMemoryBytes;
    if (localBytes > limit) {
        throw TooMuchLocalMemory("the kernel needs {} of local memory, and the device's limit is {}",
                                 formatBytes(localBytes), formatBytes(limit));
    }
    kernel.requireGroupFits(plan_.groupOf(launch).volume());
}

bool DeviceTrial::hasWorkingWaves() const {
    if (std::ranges::count(program_->kernelNames(), "check_waves") == 0) {
        return true; // The source does not use waves.
    }
    // The self-test runs as one work-group, and sets this word if a wave operation gives a wrong result.
    const DeviceBuffer failed = device_.allocate(ElementType::U32, 1);
    std::array<std::uint32_t, 1> failedOnHost{0};
    device_.wait(device_.write(*failed, 0, std::as_bytes(std::span(failedOnHost))));

    const std::unique_ptr<DeviceKernel> selfTest = program_->kernel("check_waves");
    selfTest->setBuffer(0, *failed);
    device_.wait(
        selfTest->launch(plan_.dispatch.group, plan_.dispatch.group, /*offset=*/{0, 0, 0}, /*dimensions=*/3));
    device_.wait(device_.read(*failed, 0, std::as_writable_bytes(std::span(failedOnHost))));
    return failedOnHost.front() == 0;
}

const DeviceMemory& DeviceTrial::inputBuffer() const {
    const auto planned = std::ranges::find(plan_.buffers, PlannedBuffer::Role::Input, &PlannedBuffer::role);
    return bufferAt(static_cast<std::size_t>(planned - plan_.buffers.begin()));
}

// A resident array is an input or a right answer that stays on the device for later trials. Returns whether
// `arrays` are now resident.
bool DeviceTrial::makeResident(std::span<const std::shared_ptr<const HostArray>> arrays) {
    std::uint64_t bytes = plan_.bytes();
    std::uint64_t largest = 0;
    for (const auto& array : arrays) {
        bytes += array->view().bytes.size();
        largest = std::max<std::uint64_t>(largest, array->view().bytes.size());
    }
    // Resident copies must never make a job run out of memory. The kernel that compares with them needs
    // 64-bit integers, and on a CPU they would save no transfer.
    const DeviceInfo& info = device_.info();
    const bool fits = bytes <= info.memoryBytes / 2 && largest <= info.maxBufferBytes;
    if (!fits || !info.hasLong || info.usesHostCores()) {
        arrays = {};
    }
    // With no arrays, this frees the copies of earlier calls.
    resources_.residents.retainOnly(arrays);
    return !arrays.empty();
}

std::optional<double> DeviceTrial::load(std::span<const ArrayView> inputs) {
    memory_.allocate();
    return memory_.upload(inputs);
}

void DeviceTrial::restoreBeforeEachRun(std::size_t buffer, ArrayView values) {
    memory_.restoreBeforeEachRun(buffer, values);
}

// The guards are filled only once, so that they show a stray write of any sample.
void DeviceTrial::refillGarbageBeforeEachSample(Garbage garbage) {
    memory_.fillWithGarbage(garbage);
    garbageOfSamples_ = garbage;
}

std::span<const std::byte> DeviceTrial::read(std::size_t buffer, std::uint64_t first, std::uint64_t count) {
    return memory_.read(buffer, first, count);
}

// Compares on the device, if `values` are part of a resident array. False does not mean that they differ,
// only that the host has to compare them.
bool DeviceTrial::surelyHolds(std::size_t buffer, std::uint64_t first, ArrayView values, Tolerance tolerance,
                              std::span<const float> scales) {
    memory_.copyImagesToBuffers();
    return resources_.residents.confirm(memory_.buffer(buffer), first, values, tolerance, scales);
}

// An Alternating argument swaps two buffers from run to run, so that one run can clear the next one's.
BufferId DeviceTrial::nextOf(const Alternating& pair) const {
    return runs_ % 2 == 0 ? pair.even : pair.odd;
}

void DeviceTrial::setArguments(DeviceKernel& kernel, const Launch& launch) {
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        const Overloaded setArgument{
            [&](BufferId id) { kernel.setBuffer(index, bufferAt(id.index)); },
            [&](const Alternating& pair) { kernel.setBuffer(index, bufferAt(nextOf(pair).index)); },
            [&](const BufferUse& use) {
                if (const DeviceImage* image = memory_.image(use.buffer)) {
                    kernel.setImage(index, *image);
                } else {
                    kernel.setBuffer(index, memory_.partOf(use));
                }
            },
            [&](std::uint64_t number) { kernel.setNumber(index, number); },
            [&](const ValueBytes& value) { kernel.setValue(index, value.bytes); },
            [&](LocalMemory local) { kernel.setLocalMemory(index, local.bytes); },
            [&](NullPointer) { kernel.setNull(index); },
            [&](const Sampler& sampler) { kernel.setSampler(index, sampler); }};
        std::visit(setArgument, launch.arguments[index]);
    }
}

DeviceEvent DeviceTrial::enqueueStep(const Step& step) {
    if (const auto* launch = std::get_if<Launch>(&step)) {
        DeviceKernel& kernel = *kernels_.at(launch->kernel);
        setArguments(kernel, *launch);
        return kernel.launch(launch->grid, plan_.groupOf(*launch), launch->offset, launch->dimensions);
    }
    return memory_.enqueueClear(std::get<Clear>(step).buffer.index);
}

bool DeviceTrial::isRaised(BufferId flag) const {
    HostArray value(plan_.buffers[flag.index].type, 1);
    device_.waitForSuccess(std::array{device_.read(bufferAt(flag.index), 0, value.bytes())});
    return value.view().visit([](auto elements) { return elements.front() != 0; });
}

std::vector<DeviceEvent> DeviceTrial::enqueueRun() {
    std::vector<DeviceEvent> events;
    lastSteps_.clear();
    lastRun_ = {};
    std::uint64_t rounds = 0; // of the loop that is under way
    std::size_t step = 0;
    while (step < plan_.steps.size()) {
        events.push_back(enqueueStep(plan_.steps[step]));
        lastSteps_.push_back(step);
        // A loop is a range of steps that repeats. Find the one whose last step this is, if there is any.
        const auto endingLoop = std::ranges::find(plan_.loops, step, &StepLoop::last);
        ++step;
        if (endingLoop == plan_.loops.end()) {
            continue;
        }
        ++rounds;
        // Leave the loop if its flag is zero or it has reached its limit. Otherwise jump back to its start.
        if (!isRaised(endingLoop->flag)) {
            rounds = 0;
        } else if (rounds < endingLoop->mostRounds) {
            step = endingLoop->first;
        } else {
            rounds = 0;
            lastRun_.hasCutALoopShort = true;
        }
        if (events.size() > maxLaunchesInLoops) {
            throw Unsupported("one sample has more than the limit of {} launches, and a loop's flag is still "
                              "raised",
                              withThousands(maxLaunchesInLoops));
        }
    }
    lastRun_.commands = events.size();
    memory_.noteRun();
    ++runs_;
    return events;
}

void DeviceTrial::run() {
    const Stopwatch stopwatch;
    const std::vector<DeviceEvent> events = enqueueRun();
    device_.waitForSuccess(events);
    lastRun_.microseconds = resources_.timer.spanOf(events).value_or(stopwatch.microseconds());
}

void DeviceTrial::runBackToBack(std::uint64_t count) {
    std::vector<DeviceEvent> latest;
    for (std::uint64_t done = 0; done < count; ++done) {
        memory_.restoreOriginals();
        latest = enqueueRun();
    }
    device_.waitForSuccess(latest);
}

void DeviceTrial::enqueueCopyBack(std::span<const std::uint64_t> bytes,
                                  std::vector<DeviceEvent>& events) const {
    for (std::size_t output = 0; output < bytes.size(); ++output) {
        const std::span<std::byte> target = copyBackTarget_->bytes();
        for (std::uint64_t first = 0; first < bytes[output]; first += target.size()) {
            const std::uint64_t count = std::min(target.size(), bytes[output] - first);
            // The outputs come first among the plan's buffers, so an output's number is its buffer's index.
            events.push_back(device_.read(bufferAt(output), first, target.first(count)));
        }
    }
}

// Times one sample, which includes reading back `copyBackBytes[i]` bytes of each output i. An empty result is
// no failure: it means that the timer has switched to the host's clock, so earlier samples are void.
std::optional<double> DeviceTrial::time(CacheState cache, std::span<const std::uint64_t> copyBackBytes) {
    if (!copyBackBytes.empty() && !copyBackTarget_) {
        // An output that is larger than the host buffer is read into it in chunks.
        copyBackTarget_ = device_.allocatePinned(std::clamp(copyBackBytes.front(), MiB, GiB));
    }
    if (garbageOfSamples_) {
        memory_.fillContentsWithGarbage(*garbageOfSamples_);
    } else {
        memory_.restoreOriginals();
    }
    const auto commands = [&] {
        std::vector<DeviceEvent> events = enqueueRun();
        enqueueCopyBack(copyBackBytes, events);
        return events;
    };
    return resources_.timer.time(cache, commands, /*waitsForDevice=*/!plan_.loops.empty());
}

} // namespace kernelscope
