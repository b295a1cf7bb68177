#include "plan/parallel_bytes.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include <atomic>
#include <cstring>

namespace kernelscope {

bool haveSameBytes(ArrayView one, ArrayView other) {
    if (one.bytes.size() != other.bytes.size()) {
        return false;
    }
    std::atomic<bool> differs = false;
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, one.bytes.size(), 256 * KiB), [&](const auto& part) {
        if (std::memcmp(&one.bytes[part.begin()], &other.bytes[part.begin()], part.size()) != 0) {
            differs = true;
        }
    });
    return !differs;
}

void copyOnAllCores(std::span<const std::byte> from, std::span<std::byte> to) {
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, from.size(), 256 * KiB), [&](const auto& part) {
        std::memcpy(&to[part.begin()], &from[part.begin()], part.size());
    });
}

} // namespace kernelscope
