#include "plan/parallel_bytes.hpp"

#include "parallel/parallel.hpp"

#include <atomic>
#include <cstring>

namespace kernelscope {

bool haveSameBytes(ArrayView one, ArrayView other) {
    if (one.bytes.size() != other.bytes.size()) {
        return false;
    }
    std::atomic<bool> differs = false;
    forEachPart(one.bytes.size(), 256 * KiB, [&](IndexRange part) {
        if (std::memcmp(&one.bytes[part.first], &other.bytes[part.first], part.size()) != 0) {
            differs = true;
        }
    });
    return !differs;
}

void copyOnAllCores(std::span<const std::byte> from, std::span<std::byte> to) {
    forEachPart(from.size(), 256 * KiB,
                [&](IndexRange part) { std::memcpy(&to[part.first], &from[part.first], part.size()); });
}

} // namespace kernelscope
