#pragma once

// The kinds of memory that a ComputeDevice hands out. Each API derives its own classes from these.

#include "base/element_type.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>

namespace kernelscope {

/// An array in a device's memory. Pass it only to the device that made it, and to that device's kernels.
class DeviceMemory {
public:
    virtual ~DeviceMemory() = default;

    [[nodiscard]] ElementType type() const { return type_; }
    /// The number of elements.
    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] std::uint64_t bytes() const { return size_ * byteSize(type_); }
    /// An empty array still has room for one element, because not every API has empty buffers.
    [[nodiscard]] std::uint64_t allocatedBytes() const { return std::max(bytes(), byteSize(type_)); }

protected:
    DeviceMemory(ElementType elementType, std::uint64_t count) : type_(elementType), size_(count) {}

private:
    ElementType type_;
    std::uint64_t size_;
};

/// Owns device memory. The last owner may be destroyed while queued commands still use the memory, and the
/// API must then let those commands finish.
using DeviceBuffer = std::shared_ptr<const DeviceMemory>;

/// An image, which kernels get in place of a buffer. Its pixels come and go through that buffer, which holds
/// them in row-major order.
class DeviceImage {
public:
    virtual ~DeviceImage() = default;

    virtual void enqueueCopyFromBuffer() const = 0;
    virtual void enqueueCopyToBuffer() const = 0;
};

/// Host memory that the driver has pinned, so that a GPU can read and write it at the full rate of its bus.
/// Its destructor waits for the commands that use it.
class PinnedMemory {
public:
    virtual ~PinnedMemory() = default;

    [[nodiscard]] virtual std::span<std::byte> bytes() const = 0;
};

} // namespace kernelscope
