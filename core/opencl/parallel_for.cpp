#include "opencl/parallel_for.hpp"

#include "opencl/kernel.hpp"

namespace kernelscope {
namespace {

constexpr std::uint64_t preferredGroupSize = 256;
/// The most groups in one launch, which keeps its grid within 2^30 work-items. A larger count is split over
/// several launches.
constexpr std::uint64_t maxGroups = 1U << 22U;

void requireOwner(const Device& device, const std::vector<UntypedBuffer>& buffers) {
    for (const UntypedBuffer& buffer : buffers) {
        if (buffer.device() != device) {
            throw DeviceMismatch("a buffer of device {} ({}) cannot be used on device {} ({})",
                                 buffer.device().info().index, buffer.device().info().name,
                                 device.info().index, device.info().name);
        }
    }
}

/// Wraps `body` in a kernel. Its arguments are the first index, the end index, and then the buffers. The
/// semicolon has a line of its own, so that a comment at the end of the body cannot swallow it.
std::string sourceFor(const std::string& body, const std::vector<UntypedBuffer>& buffers) {
    std::string parameters;
    char name = 'a';
    for (const UntypedBuffer& buffer : buffers) {
        parameters += fmt::format(", global {}* {}", openclName(buffer.type()), name);
        ++name;
    }
    return fmt::format(R"(#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
kernel void parallel_for(ulong first_index, ulong end_index{}) {{
    const ulong i = first_index + get_global_id(0);
    if (i < end_index) {{
#line 1 "body"
{}
;   }}
}})",
                       parameters, body);
}

} // namespace

cl::Event enqueueParallelFor(const Device& device, std::uint64_t count, const std::string& body,
                             const std::vector<UntypedBuffer>& buffers) {
    requireOwner(device, buffers);
    Kernel kernel(device, sourceFor(body, buffers), "parallel_for");
    constexpr std::size_t firstIndexArgument = 0;
    constexpr std::size_t endIndexArgument = 1;
    constexpr std::size_t firstBufferArgument = 2;
    kernel.setNumber(endIndexArgument, count);
    for (std::size_t index = 0; index < buffers.size(); ++index) {
        kernel.setBuffer(firstBufferArgument + index, buffers[index]);
    }
    const std::uint64_t group =
        std::min({preferredGroupSize, device.info().maxGroupExtent.x, kernel.maxGroupSize()});
    cl::Event last;
    for (std::uint64_t first = 0; first < count; first += group * maxGroups) {
        kernel.setNumber(firstIndexArgument, first);
        const std::uint64_t workItems = std::min(count - first, group * maxGroups);
        last = kernel.enqueue({roundUp(workItems, group)}, {group});
    }
    return last;
}

void runParallelFor(const Device& device, std::uint64_t count, const std::string& body,
                    const std::vector<UntypedBuffer>& buffers) {
    const cl::Event done = enqueueParallelFor(device, count, body, buffers);
    if (count > 0) {
        done.wait();
    }
}

std::future<void> forEachAsync(const Device& device, const UntypedBuffer& buffer,
                               const std::string& expression, ErrorFilter filter) {
    const std::string body =
        fmt::format("{} x = a[i]; {}\n; a[i] = x", openclName(buffer.type()), expression);
    // The work gets a thread of its own, because the build alone can take a second. That thread calls
    // `filter`, which in turn calls runParallelFor() with copies of the arguments.
    return std::async(std::launch::async, filter,
                      std::bind_front(runParallelFor, device, buffer.size(), body, std::vector{buffer}));
}

std::future<void> forEachAsync(const UntypedBuffer& buffer, const std::string& expression) {
    return forEachAsync(buffer.device(), buffer, expression);
}

} // namespace kernelscope
