#pragma once

#include "measure/observer.hpp"
#include "plan/launch_plan.hpp"

#include <memory>
#include <optional>

namespace kernelscope {

/// The device, its driver or the way to it failed. The fault does not lie with the kernel's answer.
class DeviceFailure : public Error {
public:
    using Error::Error;
};

/// One job made ready on a backend. The Runner decides in which order these are called.
class Trial {
public:
    virtual ~Trial() = default;

    /// Of the plan, only the buffers, the depth and the order matter here. The buffers begin with the
    /// outputs.
    [[nodiscard]] virtual const LaunchPlan& plan() const = 0;

    /// Allocates the buffers and uploads `inputs`, which hold one array for each Input buffer and must
    /// outlive the trial. Returns the microseconds that the upload took, if there was one.
    virtual std::optional<double> load(std::span<const ArrayView> inputs) = 0;

    /// Fills outputs, scratch and all guards with `poison`, and restores an in-place input.
    virtual void poison(std::byte poison) = 0;

    /// Runs once, and waits.
    virtual void run() = 0;

    /// Runs once, a command at a time, and reports the memory after each. What still holds `poison` is
    /// unwritten.
    virtual void trace(std::byte /*poison*/, RunObserver& /*observer*/) {
        throw Unsupported("only a kernel can be traced");
    }
    /// At most 8 MiB of a guarded buffer, counted from the start of the guard before it. The bytes last until
    /// the next read.
    [[nodiscard]] virtual std::span<const std::byte> read(std::size_t buffer, std::uint64_t first,
                                                          std::uint64_t count) = 0;

    /// One sample in microseconds, with `copyBackBytes` of each output read back. Nothing means that the
    /// backend has changed its clock, and the samples so far are void.
    virtual std::optional<double> time(CacheState cache, std::span<const std::uint64_t> copyBackBytes) = 0;
    /// The commands of the latest sample, if the clock tells them apart.
    [[nodiscard]] virtual std::vector<Span> lastSpans() const { return {}; }
};

/// Somewhere to run jobs: an OpenCL device, the host, or a peer library in the benchmark.
class Backend {
public:
    virtual ~Backend() = default;

    [[nodiscard]] virtual const DeviceInfo& info() const = 0;
    [[nodiscard]] virtual bool usesHostClock() const = 0;

    /// Why a device that has a clock of its own is not timed by it, or nothing.
    [[nodiscard]] virtual std::string clockFault() const { return {}; }

    /// A known cause of wrong answers on this device, to add to a mismatch. Usually empty.
    [[nodiscard]] virtual std::string mismatchHint() const { return {}; }

    /// Runs `work`, which uses this backend and its trials, and turns the exceptions of the backend's own
    /// library into a DeviceFailure.
    virtual void translateErrors(const std::function<void()>& work) const { work(); }

    /// Whether the job is within the limits that are known without building or allocating anything.
    [[nodiscard]] virtual bool admits(const Job& /*job*/) const { return true; }

    /// Plans and builds, and notes in `row` what will be launched. Throws Unsupported and BuildError.
    virtual std::unique_ptr<Trial> prepare(const Job& job, Result& row, RunObserver& observer) = 0;

    /// The rates that the backend has its own way to: those that every run needs, or all of a summary.
    virtual DeviceRates measureRates(bool /*all*/, RunObserver& /*observer*/) { return {}; }
};

/// A buffer with its guards.
inline std::uint64_t guardedBytes(const PlannedBuffer& buffer) {
    return roundUp(buffer.bytes(), 16) + (2 * guardBytes);
}

/// What must be written to push a job's data out of the device's caches.
inline std::uint64_t evictionBytes(const DeviceInfo& device) {
    if (device.isSimulator()) {
        return KiB; // it has no cache to speak of
    }
    // GPU drivers report a cache far smaller than their last level: 4 MiB for an H100's 50 MB.
    const std::uint64_t wanted = device.isGpu ? 256 * MiB : std::clamp(2 * device.cacheBytes, 32 * MiB, GiB);
    return std::min({wanted, device.maxBufferBytes, device.memoryBytes / 8});
}

} // namespace kernelscope
