#include "opencl/buffer.hpp"

namespace kernelscope {

UntypedBuffer::UntypedBuffer(Device device, ElementType type, std::uint64_t size)
    : DeviceMemory(type, size), device_(std::move(device)) {
    const std::uint64_t wanted = saturatingProduct(size, byteSize(type));
    if (wanted > device_.info().maxBufferBytes) {
        throw Unsupported("a buffer of {} is above the device's limit of {}", formatBytes(wanted),
                          formatBytes(device_.info().maxBufferBytes));
    }
    // allocatedBytes() is at least one element, since OpenCL has no empty buffers.
    handle_ = cl::Buffer(device_.context(), CL_MEM_READ_WRITE, allocatedBytes());
}

UntypedBuffer::UntypedBuffer(const UntypedBuffer& whole, std::uint64_t byteOffset, ElementType type,
                             std::uint64_t size)
    : DeviceMemory(type, size), device_(whole.device_) {
    const cl_buffer_region region{byteOffset, allocatedBytes()};
    cl::Buffer parent = whole.handle_; // createSubBuffer() is not const
    handle_ = parent.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

void UntypedBuffer::writeBytes(std::span<const std::byte> values) const {
    if (!values.empty()) {
        device_.queue().enqueueWriteBuffer(handle_, /*blocking=*/CL_TRUE, /*offset=*/0, values.size(),
                                           values.data());
    }
}

void UntypedBuffer::readBytes(std::span<std::byte> values) const {
    if (!values.empty()) {
        device_.queue().enqueueReadBuffer(handle_, /*blocking=*/CL_TRUE, /*offset=*/0, values.size(),
                                          values.data());
    }
}

} // namespace kernelscope
