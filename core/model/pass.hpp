#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace kernelscope {

/// The values of one array of a traced job, at one moment. Such a job (Purpose::Trace) is tiny and is not
/// timed: its memory is read back after each command.
struct TracedArray {
    std::string name;
    /// An entry is empty if that element still holds the garbage that it started with.
    std::vector<std::optional<double>> values;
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
