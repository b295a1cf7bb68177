#include "opencl/buffer.hpp"

namespace kernelscope {

UntypedBuffer::UntypedBuffer(Device device, ElementType type, std::uint64_t size)
    : device_(std::move(device)), type_(type), size_(size) {
    const std::uint64_t bytes = saturatingProduct(size, byteSize(type));
    if (bytes > device_.info().maxBufferBytes) {
        throw Unsupported("a buffer of {} is above the device's limit of {}", formatBytes(bytes),
                          formatBytes(device_.info().maxBufferBytes));
    }
    // OpenCL has no empty buffers.
    handle_ = cl::Buffer(device_.context(), CL_MEM_READ_WRITE, std::max(bytes, byteSize(type)));
}

UntypedBuffer UntypedBuffer::region(std::uint64_t byteOffset, ElementType type, std::uint64_t size) const {
    const cl_buffer_region extent{byteOffset, std::max<std::uint64_t>(size, 1) * byteSize(type)};
    UntypedBuffer part = *this;
    part.type_ = type;
    part.size_ = size;
    part.handle_ = part.handle_.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &extent);
    return part;
}

void UntypedBuffer::writeBytes(std::span<const std::byte> bytes) const {
    if (!bytes.empty()) {
        device_.queue().enqueueWriteBuffer(handle_, CL_TRUE, 0, bytes.size(), bytes.data());
    }
}

void UntypedBuffer::readBytes(std::span<std::byte> bytes) const {
    if (!bytes.empty()) {
        device_.queue().enqueueReadBuffer(handle_, CL_TRUE, 0, bytes.size(), bytes.data());
    }
}

} // namespace kernelscope
