#pragma once

#include "measure/observer.hpp"
#include "plan/device_limits.hpp"

#include <functional>
#include <memory>
#include <optional>

namespace kernelscope {

/// The device, its driver or the connection to it failed, as opposed to a kernel giving a wrong result.
class DeviceFailure : public Error {
public:
    using Error::Error;
};

class StepwiseTrial;

/// What a backend knows of a trial's latest run. A run is one execution of all the steps of the plan.
struct RunFacts {
    std::optional<double> microseconds; ///< Only after Trial::run().
    std::uint64_t commands = 0;
    /// A loop of the plan reached its limit of rounds (passes through its steps) while its flag still asked
    /// for another.
    bool hasCutALoopShort = false;
};

/// A plan that is built on a back end, ready to be loaded and run. The Runner decides in which order to call
/// the methods. A `buffer` is an index into LaunchPlan::buffers. A guard is memory before or after a buffer
/// that is filled with known bytes, so that a stray write shows.
class Trial {
public:
    virtual ~Trial() = default;

    /// Callers use only the fields that describe the buffers and their validation. The outputs come first
    /// among the buffers.
    [[nodiscard]] virtual const LaunchPlan& plan() const = 0;

    /// Offers arrays that later trials will use too. Returns whether they now stay on the device, in which
    /// case load() and surelyHolds() need no transfer. Device copies from earlier calls are freed, unless
    /// their arrays are offered again.
    virtual bool makeResident(std::span<const std::shared_ptr<const HostArray>> /*arrays*/) { return false; }

    /// Allocates the buffers and uploads `inputs`, which hold one array for each uploaded buffer and must
    /// outlive the trial. If an array is empty, the caller must fill its buffer with setInput(). Returns the
    /// microseconds that the upload took, if there was one.
    virtual std::optional<double> load(std::span<const ArrayView> inputs) = 0;

    /// From now on, copies `values` into the buffer before every run. It is for an input that a kernel
    /// writes.
    virtual void restoreBeforeEachRun(std::size_t /*buffer*/, ArrayView /*values*/) {}

    /// Replaces the values that a buffer has at the start of a run. Only a user's kernel needs this.
    virtual void setInput(std::size_t /*buffer*/, ArrayView /*values*/) {
        throw Unsupported("only a kernel can be given other inputs");
    }

    /// Puts back what a run has left in a buffer, so that read() finds it there again.
    virtual void setOutput(std::size_t /*buffer*/, ArrayView /*values*/) {
        throw Unsupported("only a kernel's output can be put back");
    }

    /// Fills outputs, scratch and all guards with garbage: known bytes, such as NaNs, that show what a run
    /// leaves unwritten. A buffer that starts each run with given values gets those back instead.
    virtual void fillWithGarbage(Garbage garbage) = 0;

    /// From now on, time() first fills outputs and scratch with garbage, outside the timed span. Without this
    /// call, each sample starts with what the previous sample has left in those buffers.
    virtual void refillGarbageBeforeEachSample(Garbage /*garbage*/) {}

    /// Runs once on the buffers as they are, and waits. Call fillWithGarbage() first to reset them.
    virtual void run() = 0;

    /// Runs `count` times with no pause between the runs, and waits.
    virtual void runBackToBack(std::uint64_t count) {
        for (; count > 0; --count) {
            run();
        }
    }

    /// Runs once, one command at a time, and reports the memory after each. Elements that still hold
    /// `garbage` are reported as unwritten.
    virtual void trace(Garbage /*garbage*/, RunObserver& /*observer*/) {
        throw Unsupported("only a kernel can be traced");
    }

    /// Reads at most 8 MiB of a guarded buffer. `first` is a byte offset from the start of the leading guard.
    /// The result is valid until the next read.
    [[nodiscard]] virtual std::span<const std::byte> read(std::size_t buffer, std::uint64_t first,
                                                          std::uint64_t count) = 0;

    /// Compares a buffer, from element `first` on, with `values` on the device, if those are part of a
    /// resident array. True means that they match within the tolerance. After false, the caller must compare
    /// them on the host. `scales` is empty, or has for each value the magnitude of the terms that were added
    /// to give it. The relative tolerance applies to that, where it is the larger.
    [[nodiscard]] virtual bool surelyHolds(std::size_t /*buffer*/, std::uint64_t /*first*/,
                                           ArrayView /*values*/, Tolerance /*tolerance*/,
                                           std::span<const float> /*scales*/) {
        return false;
    }

    /// Times one sample in microseconds, including reading back `copyBackBytes` of each output. Empty if the
    /// backend has switched clocks, in which case the earlier samples must be discarded.
    virtual std::optional<double> time(CacheState cache, std::span<const std::uint64_t> copyBackBytes) = 0;

    /// The times of the latest sample's commands. Empty if the clock cannot time them separately.
    [[nodiscard]] virtual std::vector<Span> lastSpans() const { return {}; }
    /// A backend that counts and times nothing in run() returns the defaults.
    [[nodiscard]] virtual RunFacts lastRun() const { return {}; }

    /// Lets an Instrument make a run step by step. Throws Unsupported if the trial has no kernels of its own.
    virtual StepwiseTrial& stepwise() { throw Unsupported("only a kernel has costs by line"); }
};

/// Somewhere to run jobs: a device of some API, the host, or a peer library in the benchmark.
class Backend {
public:
    virtual ~Backend() = default;

    [[nodiscard]] virtual const DeviceInfo& info() const = 0;
    [[nodiscard]] virtual bool usesHostClock() const = 0;

    /// What the driver does not allow in timing, such as using its clock. Usually empty.
    [[nodiscard]] virtual std::string timingNote() const { return {}; }

    /// A known cause of wrong answers on this device, to add to a mismatch. Usually empty.
    [[nodiscard]] virtual std::string mismatchHint() const { return {}; }

    /// Runs `work`, which uses this backend and its trials, and turns the exceptions of the backend's own
    /// library into a DeviceFailure.
    virtual void translateErrors(const std::function<void()>& work) const { work(); }

    /// Whether the job is within the limits that are known without building or allocating anything.
    [[nodiscard]] virtual bool admits(const Job& /*job*/) const { return true; }

    /// Plans and builds, and notes in `row` what will be launched. Throws Unsupported and BuildError.
    virtual std::unique_ptr<Trial> prepare(const Job& job, Result& row, RunObserver& observer) = 0;

    /// `job` is the memory copy with which CopyGauge measures the device's copy rate. Returns its trial,
    /// loaded and validated, or null if that needs data from the host, and the caller then uses prepare().
    /// Throws if the copy is wrong.
    virtual std::unique_ptr<Trial> prepareCopy(const Job& /*job*/, RunObserver& /*observer*/) {
        return nullptr;
    }

    // Each measures some of the rates, if the backend has a way to, and leaves the others empty.

    /// The time of an empty launch, and the delay until a launch starts.
    virtual DeviceRates measureLaunches(RunObserver& /*observer*/) { return {}; }
    /// The rates of uploading and downloading this many bytes, with ordinary host memory and with pinned.
    virtual DeviceRates measureTransfers(std::uint64_t /*bytes*/, RunObserver& /*observer*/) { return {}; }
};

/// The size of a buffer including its guards. The trailing guard also takes the padding to 16 bytes.
inline std::uint64_t guardedBytes(const PlannedBuffer& buffer) {
    return roundUp(buffer.bytes(), 16) + (2 * guardBytes);
}

} // namespace kernelscope
