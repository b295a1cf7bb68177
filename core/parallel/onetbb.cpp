#include "parallel/parallel.hpp"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/version.h>

namespace kernelscope {

void forEachPart(std::uint64_t count, std::uint64_t grainSize,
                 const std::function<void(IndexRange)>& action) {
    using Range = tbb::blocked_range<std::uint64_t>;
    tbb::parallel_for(Range(0, count, grainSize),
                      [&](const Range& part) { action({part.begin(), part.end()}); });
}

std::uint64_t threadCount() {
    return static_cast<std::uint64_t>(tbb::this_task_arena::max_concurrency());
}

std::uint64_t threadIndex() {
    return static_cast<std::uint64_t>(tbb::this_task_arena::current_thread_index());
}

std::string threadLibraryName() {
    return std::string("oneTBB ") + TBB_runtime_version();
}

} // namespace kernelscope
