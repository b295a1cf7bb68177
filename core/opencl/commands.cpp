#include "opencl/commands.hpp"

#include "opencl/parallel_for.hpp"

namespace kernelscope {
namespace {

/// Fills with OpenCL's own command, which repeats a `Pattern` whose every byte is `value`. The offset and the
/// length must be multiples of the size of `Pattern`.
template <typename Pattern>
cl::Event enqueuePatternFill(const UntypedBuffer& buffer, std::byte value, std::uint64_t byteOffset,
                             std::uint64_t bytes) {
    Pattern pattern{};
    std::ranges::fill(std::as_writable_bytes(std::span(&pattern, 1)), value);
    cl::Event event;
    buffer.device().queue().enqueueFillBuffer(buffer.handle(), pattern, byteOffset, bytes, nullptr, &event);
    return event;
}

} // namespace

cl::Event enqueueFill(const UntypedBuffer& buffer, std::byte value, std::uint64_t byteOffset,
                      std::uint64_t bytes) {
    // From 2 GiB up, NVIDIA's fill can fault or leave the end unwritten, so use a kernel. In its body, `a` is
    // the buffer, and `i` runs from 0 to `bytes`.
    if (byteOffset + bytes >= 2 * GiB) {
        const std::string body =
            fmt::format("((global uchar*)a)[{}UL + i] = {}", byteOffset, static_cast<int>(value));
        return enqueueParallelFor(buffer.device(), bytes, body, {buffer});
    }
    if (bytes == 0) {
        return {}; // OpenCL has no empty commands.
    }
    // Filling byte by byte is slow, so fill whole words first, and only the remainder with single bytes.
    const std::uint64_t rest = bytes % sizeof(cl_uint);
    if (rest > 0 && bytes > rest) {
        enqueueFill(buffer, value, byteOffset, bytes - rest);
        return enqueueFill(buffer, value, byteOffset + bytes - rest, rest);
    }
    if (rest == 0 && byteOffset % sizeof(cl_uint) == 0) {
        return enqueuePatternFill<cl_uint>(buffer, value, byteOffset, bytes);
    }
    return enqueuePatternFill<cl_uchar>(buffer, value, byteOffset, bytes);
}

cl::Event enqueueCopy(const UntypedBuffer& source, std::uint64_t byteOffset, const UntypedBuffer& target,
                      std::uint64_t bytes) {
    cl::Event event;
    source.device().queue().enqueueCopyBuffer(source.handle(), target.handle(), byteOffset, 0, bytes, nullptr,
                                              &event);
    return event;
}

cl::Event enqueueWrite(const UntypedBuffer& buffer, std::uint64_t byteOffset,
                       std::span<const std::byte> bytes) {
    cl::Event event;
    buffer.device().queue().enqueueWriteBuffer(buffer.handle(), /*blocking=*/CL_FALSE, byteOffset,
                                               bytes.size(), bytes.data(), nullptr, &event);
    return event;
}

cl::Event enqueueRead(const UntypedBuffer& buffer, std::uint64_t byteOffset, std::span<std::byte> bytes) {
    cl::Event event;
    buffer.device().queue().enqueueReadBuffer(buffer.handle(), /*blocking=*/CL_FALSE, byteOffset,
                                              bytes.size(), bytes.data(), nullptr, &event);
    return event;
}

} // namespace kernelscope
