#include "model/system.hpp"

#include <unistd.h>

#include <algorithm>

namespace kernelscope {
namespace {

std::uint64_t systemValue(int name) {
    return static_cast<std::uint64_t>(std::max(sysconf(name), 0L));
}

} // namespace

std::uint64_t physicalMemoryBytes() {
    return systemValue(_SC_PHYS_PAGES) * systemValue(_SC_PAGESIZE);
}

std::uint64_t lastCacheBytes() {
    return std::max(systemValue(_SC_LEVEL3_CACHE_SIZE), systemValue(_SC_LEVEL2_CACHE_SIZE));
}

} // namespace kernelscope
