#pragma once

// Commands on the queue of a buffer's device. Each returns its event, and does not wait.

#include "opencl/buffer.hpp"

#include <span>

namespace kernelscope {

/// The event is null if `bytes` is 0.
cl::Event enqueueFill(const UntypedBuffer& buffer, std::byte value, std::uint64_t byteOffset,
                      std::uint64_t bytes);
/// Copies from `byteOffset` of `source` to the start of `target`.
cl::Event enqueueCopy(const UntypedBuffer& source, std::uint64_t byteOffset, const UntypedBuffer& target,
                      std::uint64_t bytes);
cl::Event enqueueWrite(const UntypedBuffer& buffer, std::uint64_t byteOffset,
                       std::span<const std::byte> bytes);
cl::Event enqueueRead(const UntypedBuffer& buffer, std::uint64_t byteOffset, std::span<std::byte> bytes);

} // namespace kernelscope
