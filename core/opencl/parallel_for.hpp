#pragma once

#include "opencl/buffer.hpp"

#include <functional>
#include <future>
#include <string>
#include <vector>

namespace kernelscope {

/// Queues what parallelFor() runs, and returns without waiting. A large `count` takes several launches, and
/// the event is that of the last. It is null if `count` is 0.
cl::Event enqueueParallelFor(const Device& device, std::uint64_t count, const std::string& body,
                             const std::vector<UntypedBuffer>& buffers);

/// parallelFor() for buffers whose types are known only at run time.
void runParallelFor(const Device& device, std::uint64_t count, const std::string& body,
                    const std::vector<UntypedBuffer>& buffers);

/// Runs a line of OpenCL C for each index `i` below `count`, and waits. The buffers are named `a`, `b`, `c`
/// and so on, in order. Throws DeviceMismatch, before anything is launched, if one belongs to another
/// device, and BuildError if `body` does not compile.
///
///     Buffer<float> ramp(device, 100);
///     parallelFor(device, ramp.size(), "a[i] = i", ramp);
template <typename... T>
void parallelFor(const Device& device, std::uint64_t count, const std::string& body,
                 const Buffer<T>&... buffers) {
    static_assert(sizeof...(T) <= 8, "the names run from a to h, since i is the index");
    runParallelFor(device, count, body, {buffers...});
}

/// A function that must call `work`. It may catch the errors of `work` and throw others in their place.
using ErrorFilter = void (*)(const std::function<void()>& work);

/// Applies an expression in `x` to every element, in place, and returns at once. Errors, DeviceMismatch
/// included, arrive through the future. Wait for it before you use the buffer again.
///
///     std::future<void> halved = forEachAsync(device, numbers, "x /= 2");
///     halved.get();
[[nodiscard]] std::future<void> forEachAsync(
    const Device& device, const UntypedBuffer& buffer, const std::string& expression,
    ErrorFilter filter = [](const auto& work) { work(); });

/// The same on the buffer's own device.
[[nodiscard]] std::future<void> forEachAsync(const UntypedBuffer& buffer, const std::string& expression);

} // namespace kernelscope
