// The installed library's loops on all cores. The linker takes these in place of those in
// parallel/onetbb.cpp, so the library does not load oneTBB. A process can hold only one copy of that, and the
// system's would keep out the newer one that Intel's driver needs.

#include "base/arithmetic.hpp"
#include "parallel/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace kernelscope {
namespace {

thread_local std::uint64_t indexOfThisThread = 0;

} // namespace

void forEachPart(std::uint64_t count, std::uint64_t grainSize,
                 const std::function<void(IndexRange)>& action) {
    std::atomic<std::uint64_t> next = 0;
    const auto takeParts = [&](std::uint64_t thread) {
        indexOfThisThread = thread;
        for (std::uint64_t first = next.fetch_add(grainSize); first < count;
             first = next.fetch_add(grainSize)) {
            action({first, std::min(first + grainSize, count)});
        }
    };
    const std::uint64_t threads = std::min(threadCount(), divideRoundingUp(count, grainSize));
    std::vector<std::future<void>> others;
    for (std::uint64_t thread = 1; thread < threads; ++thread) {
        others.push_back(std::async(std::launch::async, takeParts, thread));
    }
    takeParts(0);
    for (std::future<void>& other : others) {
        other.get();
    }
}

std::uint64_t threadCount() {
    return std::max(std::thread::hardware_concurrency(), 1U);
}

std::uint64_t threadIndex() {
    return indexOfThisThread;
}

std::string threadLibraryName() {
    return "std::thread";
}

} // namespace kernelscope
