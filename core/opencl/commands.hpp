#pragma once

#include "base/host_array.hpp"
#include "opencl/buffer.hpp"

#include <span>
#include <vector>

namespace kernelscope {

/// Commands on a device's in-order queue, each of which returns its event.
cl::Event enqueueFill(const UntypedBuffer& buffer, std::byte value);
cl::Event enqueueFill(const UntypedBuffer& buffer, std::byte value, std::uint64_t byteOffset,
                      std::uint64_t bytes);
cl::Event enqueueCopy(const UntypedBuffer& from, const UntypedBuffer& to);
cl::Event enqueueWrite(const UntypedBuffer& buffer, std::uint64_t byteOffset,
                       std::span<const std::byte> bytes);
cl::Event enqueueRead(const UntypedBuffer& buffer, std::uint64_t byteOffset, std::span<std::byte> bytes);

/// Waits for the commands, and throws if one failed. Not every driver reports that from the wait itself.
void waitFor(const std::vector<cl::Event>& events);

/// Nanoseconds on the device's clock. The event must be complete.
std::uint64_t queuingOf(const cl::Event& event);
std::uint64_t startOf(const cl::Event& event);
std::uint64_t endOf(const cl::Event& event);

/// Host memory that the driver has pinned, so that a GPU can write to it at the full rate of its bus.
class PinnedMemory {
public:
    PinnedMemory(const Device& device, std::uint64_t bytes);
    ~PinnedMemory();
    PinnedMemory(const PinnedMemory&) = delete;
    PinnedMemory& operator=(const PinnedMemory&) = delete;

    [[nodiscard]] std::span<std::byte> bytes() const { return bytes_; }

private:
    cl::CommandQueue queue_;
    cl::Buffer buffer_;
    std::span<std::byte> bytes_;
};

} // namespace kernelscope
