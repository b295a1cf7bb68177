#pragma once

#include "backends/device_timer.hpp"
#include "backends/resident_arrays.hpp"
#include "measure/backend.hpp"
#include "opencl/kernel.hpp"

namespace kernelscope {

/// The work-group size exceeds the compiled kernel's limit, which can be lower than the device's.
class GroupTooLarge : public Unsupported {
public:
    GroupTooLarge(std::uint64_t group, std::uint64_t kernelLimit)
        : Unsupported("a group of {} is above this kernel's limit of {} (CL_KERNEL_WORK_GROUP_SIZE)", group,
                      kernelLimit),
          limit(kernelLimit) {}

    std::uint64_t limit;
};

/// By the driver's count, which may exceed the plan's, the kernel needs more local memory than is available.
class TooMuchLocalMemory : public Unsupported {
public:
    using Unsupported::Unsupported;
};

/// What the trials on one device share.
struct OpenclBench {
    explicit OpenclBench(const Device& chosen)
        : device(chosen), timer(chosen), staging(chosen, 8 * MiB), residents(chosen) {}

    Device device;
    DeviceTimer timer;
    PinnedMemory staging;
    ResidentArrays residents;
};

/// A plan's compiled kernels and buffers on an OpenCL device.
class OpenclTrial : public Trial {
public:
    /// Builds the kernels. Throws BuildError and Unsupported. Turn `hasGuards` off for a simulator's checks,
    /// since guards would hide out-of-bounds accesses from it.
    OpenclTrial(OpenclBench& bench, LaunchPlan plan, bool hasGuards = true);

    [[nodiscard]] const LaunchPlan& plan() const override { return plan_; }
    bool keepOnDevice(std::span<const std::shared_ptr<const HostArray>> arrays) override;
    std::optional<double> load(std::span<const ArrayView> inputs) override;
    void keep(std::size_t buffer, ArrayView values) override;
    void setInput(std::size_t buffer, ArrayView values) override;
    void setOutput(std::size_t buffer, ArrayView values) override;
    void poison(Garbage garbage) override;
    void poisonBeforeEachSample(Garbage garbage) override;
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

    [[nodiscard]] Build describeBuild() const;
    /// Whether the driver's native wave operations give the results that the kernels expect.
    [[nodiscard]] bool passesWaveCheck() const;

    /// Allocates the buffers as load() does, but uploads no input.
    void allocate();
    [[nodiscard]] const UntypedBuffer& input() const;
    [[nodiscard]] const UntypedBuffer& buffer(std::size_t index) const { return memory_.at(index).buffer; }

    // For an Instrument, which makes a run by itself.
    /// The steps of the next run, with no Alternating arguments left. It counts as that run.
    [[nodiscard]] std::vector<Step> takeNextRun();
    cl::Event enqueueStep(const Step& step);
    /// The buffer with its guards, if it has any.
    [[nodiscard]] const UntypedBuffer& guardedBuffer(std::size_t index) const;
    [[nodiscard]] std::string ptx() const { return kernels_.begin()->second.ptx(); }

protected:
    /// Queues all steps, and returns one event for each. It waits for the flag of each round of a loop.
    [[nodiscard]] virtual std::vector<cl::Event> enqueue();

private:
    struct Memory {
        UntypedBuffer buffer;
        std::optional<UntypedBuffer> guarded;  ///< A guard, the buffer, and another guard.
        std::optional<UntypedBuffer> original; ///< What `buffer` is restored from before each run.
        std::optional<Image> image;            ///< What kernels get in place of `buffer`.
    };

    void requireFit(const Kernel& kernel, const Launch& launch) const;
    const UntypedBuffer& partOf(const BufferUse& use);
    void setArguments(Kernel& kernel, const Launch& launch);
    cl::Event enqueueClear(const UntypedBuffer& target) const;
    [[nodiscard]] std::string nameOfStep(const Step& step) const;
    [[nodiscard]] std::vector<TracedArray> snapshot(Garbage garbage) const;
    void writeValues(const UntypedBuffer& target, ArrayView values) const;
    void poisonContents(Garbage garbage) const;
    void poisonGuards(std::size_t index, Garbage garbage) const;
    void restoreInput() const;
    /// Waits for the queue, and tells whether a loop's flag is not zero.
    [[nodiscard]] bool isRaised(BufferId flag) const;
    void copyImagesToBuffers();
    void enqueueCopyBack(std::span<const std::uint64_t> bytes, std::vector<cl::Event>& events) const;

    OpenclBench& bench_;
    LaunchPlan plan_;
    bool hasGuards_;
    cl::Program program_;
    std::map<std::string, Kernel> kernels_;
    std::vector<Memory> memory_;
    std::map<BufferUse, UntypedBuffer> parts_;
    std::map<Sampler, cl::Sampler> samplers_;
    std::uint64_t runs_ = 0;
    std::vector<std::size_t> lastSteps_; ///< The steps of the latest run, in the order in which they ran.
    RunFacts lastRun_;
    bool hasUnreadImages_ = false; ///< A run may have changed them since they were copied to their buffers.
    std::optional<Garbage> garbageOfSamples_;
    std::unique_ptr<PinnedMemory> copyBackTarget_;
};

} // namespace kernelscope
