#pragma once

#include <cstdint>
#include <functional>
#include <string>

// Loops on all cores. The programs get these functions from onetbb.cpp. The installed library has its own, in
// library/plain_threads.cpp, which says why.

namespace kernelscope {

/// The indices from `first` up to, but without, `end`.
struct IndexRange {
    std::uint64_t first = 0;
    std::uint64_t end = 0;

    [[nodiscard]] std::uint64_t size() const { return end - first; }
};

/// Splits the indices below `count` into parts, calls `action` for each on all cores, and waits for them. A
/// part of at most `grainSize` indices is not split further.
void forEachPart(std::uint64_t count, std::uint64_t grainSize, const std::function<void(IndexRange)>& action);

/// The most threads that one forEachPart() uses.
std::uint64_t threadCount();
/// Within an action of forEachPart(), a number below threadCount() that no other thread of that loop has.
std::uint64_t threadIndex();
/// Such as "oneTBB 2021.8".
std::string threadLibraryName();

} // namespace kernelscope
