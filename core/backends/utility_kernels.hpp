#pragma once

#include "backends/device_compiler.hpp"

namespace kernelscope {

/// The elements of a buffer from `first` on. Without a buffer, it stands for nothing.
struct DeviceSlice {
    DeviceBuffer buffer;
    std::uint64_t first = 0;
};

/// The small kernels that KernelScope needs for its own work, which each API writes in its own language.
/// `words` is always a buffer of u32.
class UtilityKernels {
public:
    virtual ~UtilityKernels() = default;

    // For the timer. Both run just ahead of each sample.

    /// Queues a kernel that writes every word, and so evicts other data from the caches. A driver's fill will
    /// not do, since it may bypass the caches or run on only one core.
    virtual DeviceEvent enqueueEviction(const DeviceMemory& words) = 0;
    /// Queues one work-item that computes for some tens of microseconds, and touches only the first word.
    virtual void enqueueBusyLoop(const DeviceMemory& words) = 0;

    // For validating on the device. Each waits for its kernel.

    /// Sets word `i` to `i * factor`, which wraps around.
    virtual void fillWithMultiples(const DeviceMemory& words, std::uint32_t factor) = 0;
    /// Whether two buffers of one type and size hold the same numbers.
    virtual bool areEqual(const DeviceMemory& one, const DeviceMemory& other) = 0;
    /// Whether `count` elements of `actual` equal the `expected` ones, or are well within the tolerance. The
    /// relative tolerance applies to the larger of an expected value and its entry in `scales`, which are f32
    /// and may be absent. False is always a valid answer, since the host then compares.
    virtual bool surelyMatch(const DeviceSlice& expected, const DeviceSlice& actual, std::uint64_t count,
                             Tolerance tolerance, const DeviceSlice& scales) = 0;

    /// The address at which kernels see the buffer.
    virtual std::uint64_t addressOf(const DeviceMemory& buffer) = 0;

    // For measuring a device's rates.

    /// A kernel that has no parameters and does nothing.
    virtual std::unique_ptr<DeviceKernel> emptyKernel() = 0;
};

} // namespace kernelscope
