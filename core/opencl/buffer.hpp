#pragma once

#include "base/element_type.hpp"
#include "opencl/device.hpp"

#include <span>
#include <vector>

namespace kernelscope {

/// Device memory whose element type is known only at run time. Copies share the memory.
class UntypedBuffer {
public:
    /// The contents start undefined. Throws Unsupported if the size exceeds the device's limit.
    UntypedBuffer(Device device, ElementType type, std::uint64_t size);

    [[nodiscard]] const Device& device() const { return device_; }
    [[nodiscard]] ElementType type() const { return type_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }
    [[nodiscard]] const cl::Buffer& handle() const { return handle_; }

    /// Returns a sub-buffer. `byteOffset` must be a multiple of the device's sub-buffer alignment.
    [[nodiscard]] UntypedBuffer region(std::uint64_t byteOffset, ElementType type, std::uint64_t size) const;

protected:
    void writeBytes(std::span<const std::byte> bytes) const;
    void readBytes(std::span<std::byte> bytes) const;

private:
    Device device_;
    ElementType type_;
    std::uint64_t size_;
    cl::Buffer handle_;
};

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
