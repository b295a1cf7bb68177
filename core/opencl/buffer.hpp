#pragma once

#include "backends/device_memory.hpp"
#include "opencl/device.hpp"

#include <span>
#include <vector>

namespace kernelscope {

/// Device memory whose element type is known only at run time. Copies share the memory.
class UntypedBuffer : public DeviceMemory {
public:
    /// The contents start undefined. Throws Unsupported if the size exceeds the device's limit.
    UntypedBuffer(Device device, ElementType type, std::uint64_t size);
    /// A sub-buffer of `whole`. `byteOffset` must be a multiple of the device's sub-buffer alignment.
    UntypedBuffer(const UntypedBuffer& whole, std::uint64_t byteOffset, ElementType type, std::uint64_t size);

    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] const cl::Buffer& handle() const { return handle_; }

protected:
    // Both start at the first byte, and wait for the transfer.
    void writeBytes(std::span<const std::byte> values) const;
    void readBytes(std::span<std::byte> values) const;

private:
    Device device_;
    cl::Buffer handle_;
};

/// Casts to OpenCL's own class, without a test, so `memory` must come from an OpenCL device.
inline const UntypedBuffer& asOpencl(const DeviceMemory& memory) {
    return static_cast<const UntypedBuffer&>(memory);
}

/// An array that lives on one device.
///
///     Buffer<int> numbers(device, std::vector{1, 2, 3});
///     std::vector<int> back = numbers.read();
template <typename T>
class Buffer : public UntypedBuffer {
public:
    Buffer(const Device& device, std::uint64_t size) : UntypedBuffer(device, elementTypeOf<T>(), size) {}

    Buffer(const Device& device, std::span<const T> values) : Buffer(device, values.size()) {
        writeBytes(std::as_bytes(values));
    }

    [[nodiscard]] std::vector<T> read() const {
        std::vector<T> values(size());
        readBytes(std::as_writable_bytes(std::span(values)));
        return values;
    }
};

} // namespace kernelscope
