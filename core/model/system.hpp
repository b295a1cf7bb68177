#pragma once

#include <cstdint>

namespace kernelscope {

std::uint64_t physicalMemoryBytes();

/// The size of the CPU's last cache, or 0 if the system does not tell.
std::uint64_t lastCacheBytes();

} // namespace kernelscope
