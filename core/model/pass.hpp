#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace kernelscope {

/// The values of one array of a traced job, at one moment.
struct TracedArray {
    std::string name;
    std::vector<std::optional<double>> values; ///< An entry is empty if that element is still unwritten.
};

/// Global memory after one command of a traced job, or before the first.
struct Pass {
    std::string name;
    std::uint64_t groups = 0; ///< 0 unless the command is a kernel launch.
    std::uint64_t groupSize = 0;
    std::vector<TracedArray> memory;
};

/// A trace records at most this many elements of each array.
inline constexpr std::uint64_t mostTracedElements = 64;

} // namespace kernelscope
