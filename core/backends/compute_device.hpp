#pragma once

#include "backends/utility_kernels.hpp"
#include "model/device_info.hpp"
#include "plan/launch_plan.hpp"

#include <functional>

namespace kernelscope {

/// One device, as one API reaches it. This is all that an API has to implement: DeviceBackend builds guards,
/// garbage, loops and timing on top of it.
///
/// A device has one queue, whose commands run in order. A method that returns an event only queues its
/// command, so the host memory that it is given must stay as it is until the command has ended.
///
///     const DeviceBuffer numbers = device.allocate(ElementType::U32, 100);
///     device.fill(*numbers, std::byte{0}, 0, numbers->bytes());
///     device.wait(device.read(*numbers, 0, bytesOnHost));
class ComputeDevice {
public:
    virtual ~ComputeDevice() = default;

    [[nodiscard]] virtual const DeviceInfo& info() const = 0;

    /// Creates the context and the queue now. Otherwise that happens on first use, because it takes time and
    /// device memory, and listing devices does not need it.
    virtual void open() = 0;

    /// Any method of the device and of its parts may throw the exceptions of the API's own library. This runs
    /// `work`, and turns those into a DeviceFailure.
    virtual void translateErrors(const std::function<void()>& work) const = 0;

    virtual DeviceCompiler& compiler() = 0;
    virtual UtilityKernels& utilityKernels() = 0;

    // Memory

    /// The contents start undefined. Throws Unsupported if the size exceeds the device's limit.
    virtual DeviceBuffer allocate(ElementType type, std::uint64_t size) = 0;
    /// A part of `whole`, which it keeps alive. `whole` must come from allocate(), and `byteOffset` must be a
    /// multiple of DeviceInfo::subBufferAlignment.
    virtual DeviceBuffer region(const DeviceBuffer& whole, std::uint64_t byteOffset, ElementType type,
                                std::uint64_t size) = 0;
    /// An image whose pixels start at `byteOffset` of `pixels`, which must come from allocate(). `shape` is
    /// in NumPy's order, with a last axis for the channels if there are several. Throws Unsupported if the
    /// device lacks the format or the size.
    virtual std::unique_ptr<DeviceImage> makeImage(const DeviceBuffer& pixels, std::uint64_t byteOffset,
                                                   ElementType type, const ImageFormat& format,
                                                   std::span<const std::uint64_t> shape) = 0;
    virtual std::unique_ptr<PinnedMemory> allocatePinned(std::uint64_t bytes) = 0;

    // Commands. Each needs at least one byte, except fill(), which returns an empty event for zero bytes.

    virtual DeviceEvent fill(const DeviceMemory& target, std::byte value, std::uint64_t byteOffset,
                             std::uint64_t bytes) = 0;
    /// Copies from `byteOffset` of `source` to the start of `target`.
    virtual DeviceEvent copy(const DeviceMemory& source, std::uint64_t byteOffset, const DeviceMemory& target,
                             std::uint64_t bytes) = 0;
    virtual DeviceEvent write(const DeviceMemory& target, std::uint64_t byteOffset,
                              std::span<const std::byte> bytes) = 0;
    virtual DeviceEvent read(const DeviceMemory& source, std::uint64_t byteOffset,
                             std::span<std::byte> bytes) = 0;

    // Waiting

    /// Hands the queued commands to the device, and does not wait.
    virtual void flush() = 0;
    /// Waits for all commands, and for whatever their kernels print.
    virtual void finish() = 0;
    /// Waits for one command. Some drivers report a failed command only when asked, and this does not ask.
    virtual void wait(const DeviceEvent& event) = 0;
    /// Waits for the commands, and throws if any of them failed.
    virtual void waitForSuccess(std::span<const DeviceEvent> events) = 0;

    // Timing

    /// Whether holdQueue() works with this driver. The first call may have to try it out.
    virtual bool canHoldQueue() = 0;
    /// Holds back all later commands until the result is passed to releaseQueue(). They then run back to
    /// back, and the device never waits for the host between them.
    virtual DeviceEvent holdQueue() = 0;
    virtual void releaseQueue(const DeviceEvent& hold) = 0;

    /// For a command that has ended. Empty if the driver gives no timestamps. They are passed on as they are,
    /// and DeviceTimer decides whether to trust them.
    virtual std::optional<Timestamps> timestampsOf(const DeviceEvent& event) = 0;
    /// For a command that has ended and has timestamps: the nanoseconds from its queuing to its start.
    virtual std::uint64_t startDelayOf(const DeviceEvent& event) = 0;
};

/// The entry point of an API. It returns the API's devices, with DeviceInfo::index counting from
/// `firstIndex`. It adds a line to `warnings` for each platform or device that fails to answer, and throws
/// DeviceFailure if the API as a whole fails. An API that is not installed has no devices.
using ApiDriver = std::vector<std::unique_ptr<ComputeDevice>> (*)(std::uint64_t firstIndex,
                                                                  std::vector<std::string>& warnings);

} // namespace kernelscope
