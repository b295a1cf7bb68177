#pragma once

#include "backends/trial_memory.hpp"
#include "measure/backend.hpp"
#include "measure/stepwise_trial.hpp"

namespace kernelscope {

/// By the driver's count, which may exceed the plan's, the kernel needs more local memory than is available.
class TooMuchLocalMemory : public Unsupported {
public:
    using Unsupported::Unsupported;
};

/// A plan's compiled kernels and buffers on a device of any API. The methods that describe, trace or
/// single-step it are defined in device_trial_reports.cpp.
class DeviceTrial : public Trial, private StepwiseTrial {
public:
    /// Builds the kernels. Throws BuildError and Unsupported. Turn `hasGuards` off for a simulator, since
    /// guards, the margins of known bytes around each buffer, would hide out-of-bounds accesses from it.
    DeviceTrial(TrialResources& resources, LaunchPlan plan, bool hasGuards = true);
    DeviceTrial(const DeviceTrial&) = delete;
    DeviceTrial& operator=(const DeviceTrial&) = delete;

    [[nodiscard]] const LaunchPlan& plan() const override { return plan_; }
    bool makeResident(std::span<const std::shared_ptr<const HostArray>> arrays) override;
    std::optional<double> load(std::span<const ArrayView> inputs) override;
    void restoreBeforeEachRun(std::size_t buffer, ArrayView values) override;
    void setInput(std::size_t buffer, ArrayView values) override { memory_.setInput(buffer, values); }
    void setOutput(std::size_t buffer, ArrayView values) override { memory_.setOutput(buffer, values); }
    void fillWithGarbage(Garbage garbage) override { memory_.fillWithGarbage(garbage); }
    void refillGarbageBeforeEachSample(Garbage garbage) override;
    void run() override;
    void runBackToBack(std::uint64_t count) override;
    void trace(Garbage garbage, RunObserver& observer) override;
    [[nodiscard]] std::span<const std::byte> read(std::size_t buffer, std::uint64_t first,
                                                  std::uint64_t count) override;
    [[nodiscard]] bool surelyHolds(std::size_t buffer, std::uint64_t first, ArrayView values,
                                   Tolerance tolerance, std::span<const float> scales) override;
    std::optional<double> time(CacheState cache, std::span<const std::uint64_t> copyBackBytes) override;
    [[nodiscard]] std::vector<Span> lastSpans() const override;
    [[nodiscard]] RunFacts lastRun() const override { return lastRun_; }
    StepwiseTrial& stepwise() override { return *this; }

    /// The source, options, log and PTX of the build, and the driver's facts on each kernel.
    [[nodiscard]] Build describeBuild() const;
    /// Runs the source's self-test, if it has one. Returns whether the driver's native wave operations give
    /// the results that the kernels expect.
    [[nodiscard]] bool hasWorkingWaves() const;

    /// Allocates the buffers as load() does, but uploads no input.
    void allocate() { memory_.allocate(); }
    /// The plan's first buffer whose role is Input.
    [[nodiscard]] const DeviceMemory& inputBuffer() const;
    [[nodiscard]] const DeviceMemory& bufferAt(std::size_t index) const { return *memory_.buffer(index); }

protected:
    /// Queues one run, and returns an event for each command. After each round of a loop (one pass through
    /// its steps), it waits to read the loop's flag, a buffer in which the kernels ask for another round.
    [[nodiscard]] virtual std::vector<DeviceEvent> enqueueRun();

private:
    [[nodiscard]] std::vector<Step> takeNextRun() override;
    void runStep(const Step& step) override;
    [[nodiscard]] std::string ptx() const override { return kernels_.begin()->second->ptx(); }
    [[nodiscard]] const DeviceInfo& deviceInfo() const override { return device_.info(); }
    [[nodiscard]] std::uint64_t addressOfWhole(std::size_t buffer) override;
    [[nodiscard]] std::uint64_t bytesOfWhole(std::size_t buffer) const override;
    void readWhole(std::size_t buffer, std::span<std::byte> bytes) override;
    void writeWhole(std::size_t buffer, std::span<const std::byte> bytes) override;

    /// Throws TooMuchLocalMemory or GroupTooLarge if the device cannot make this launch.
    void requireFit(const DeviceKernel& kernel, const Launch& launch) const;
    /// Which of the pair's two buffers the next run gets.
    [[nodiscard]] BufferId nextOf(const Alternating& pair) const;
    void setArguments(DeviceKernel& kernel, const Launch& launch);
    DeviceEvent enqueueStep(const Step& step);
    /// Waits for the queue, and returns whether a loop's flag is nonzero, which asks for another round.
    [[nodiscard]] bool isRaised(BufferId flag) const;
    /// Queues reads of `bytes[i]` bytes from each output i, and appends their events. Only their time
    /// matters.
    void enqueueCopyBack(std::span<const std::uint64_t> bytes, std::vector<DeviceEvent>& events) const;

    [[nodiscard]] std::string nameOfStep(const Step& step) const;
    /// Downloads the start of a buffer. An element that still holds `garbage` gets no value.
    [[nodiscard]] TracedArray tracedArrayOf(std::size_t buffer, Garbage garbage) const;
    /// Downloads all the buffers that a trace shows.
    [[nodiscard]] std::vector<TracedArray> snapshot(Garbage garbage) const;

    TrialResources& resources_;
    ComputeDevice& device_;
    LaunchPlan plan_;
    std::unique_ptr<DeviceProgram> program_; ///< Null if the plan has no source.
    std::map<std::string, std::unique_ptr<DeviceKernel>> kernels_;
    TrialMemory memory_;
    std::uint64_t runs_ = 0; ///< The runs so far. Its parity picks the buffer of an Alternating argument.
    std::vector<std::size_t> lastSteps_; ///< The steps of the latest run, in the order in which they ran.
    RunFacts lastRun_;
    std::optional<Garbage> garbageOfSamples_; ///< If set, each sample starts from this garbage.
    std::unique_ptr<PinnedMemory> copyBackTarget_;
};

} // namespace kernelscope
