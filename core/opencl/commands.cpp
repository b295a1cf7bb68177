#include "opencl/commands.hpp"

#include "opencl/parallel_for.hpp"

namespace kernelscope {
namespace {

/// An empty buffer still holds one element, since OpenCL has no empty buffers and no empty commands.
std::uint64_t allocatedBytes(const UntypedBuffer& buffer) {
    return std::max<std::uint64_t>(buffer.size(), 1) * byteSize(buffer.type());
}

} // namespace

cl::Event enqueueFill(const UntypedBuffer& buffer, std::byte value) {
    return enqueueFill(buffer, value, 0, allocatedBytes(buffer));
}

cl::Event enqueueFill(const UntypedBuffer& buffer, std::byte value, std::uint64_t byteOffset,
                      std::uint64_t bytes) {
    // From 2 GiB up, NVIDIA's fill can fault or leave the end unwritten, so use a kernel.
    if (byteOffset + bytes >= 2 * GiB) {
        const std::string body =
            fmt::format("((global uchar*)a)[{}UL + i] = {}", byteOffset, static_cast<int>(value));
        return enqueueParallelFor(buffer.device(), bytes, body, {buffer});
    }
    if (bytes == 0) {
        return {}; // OpenCL has no empty commands.
    }
    // A fill with single bytes is slow, so only the last few get one.
    if (const std::uint64_t rest = bytes % sizeof(cl_uint); rest > 0 && bytes > rest) {
        enqueueFill(buffer, value, byteOffset, bytes - rest);
        return enqueueFill(buffer, value, byteOffset + bytes - rest, rest);
    }
    const auto fill = [&]<typename Pattern>(Pattern pattern) {
        std::ranges::fill(std::as_writable_bytes(std::span(&pattern, 1)), value);
        cl::Event event;
        buffer.device().queue().enqueueFillBuffer(buffer.handle(), pattern, byteOffset, bytes, nullptr,
                                                  &event);
        return event;
    };
    return (byteOffset | bytes) % sizeof(cl_uint) == 0 ? fill(cl_uint{}) : fill(cl_uchar{});
}

cl::Event enqueueCopy(const UntypedBuffer& from, const UntypedBuffer& to) {
    cl::Event event;
    from.device().queue().enqueueCopyBuffer(from.handle(), to.handle(), 0, 0, allocatedBytes(from), nullptr,
                                            &event);
    return event;
}

cl::Event enqueueWrite(const UntypedBuffer& buffer, std::uint64_t byteOffset,
                       std::span<const std::byte> bytes) {
    cl::Event event;
    buffer.device().queue().enqueueWriteBuffer(buffer.handle(), CL_FALSE, byteOffset, bytes.size(),
                                               bytes.data(), nullptr, &event);
    return event;
}

cl::Event enqueueRead(const UntypedBuffer& buffer, std::uint64_t byteOffset, std::span<std::byte> bytes) {
    cl::Event event;
    buffer.device().queue().enqueueReadBuffer(buffer.handle(), CL_FALSE, byteOffset, bytes.size(),
                                              bytes.data(), nullptr, &event);
    return event;
}

void waitFor(const std::vector<cl::Event>& events) {
    cl::WaitForEvents(events);
    for (const cl::Event& event : events) {
        if (event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() < 0) {
            throw cl::Error(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "clWaitForEvents");
        }
    }
}

std::uint64_t queuingOf(const cl::Event& event) {
    return event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>();
}

std::uint64_t startOf(const cl::Event& event) {
    return event.getProfilingInfo<CL_PROFILING_COMMAND_START>();
}

std::uint64_t endOf(const cl::Event& event) {
    return event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
}

PinnedMemory::PinnedMemory(const Device& device, std::uint64_t bytes)
    : queue_(device.queue()), buffer_(device.context(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes),
      bytes_(static_cast<std::byte*>(
                 queue_.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes)),
             bytes) {}

// The destructor uses the C calls, which do not throw.
PinnedMemory::~PinnedMemory() {
    clEnqueueUnmapMemObject(queue_.get(), buffer_.get(), bytes_.data(), 0, nullptr, nullptr);
    clFinish(queue_.get());
}

} // namespace kernelscope
