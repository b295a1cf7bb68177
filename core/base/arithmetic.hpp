#pragma once

#include <cstdint>
#include <limits>
#include <span>

namespace kernelscope {

inline constexpr std::uint64_t KiB = 1024;
inline constexpr std::uint64_t MiB = 1024 * KiB;
inline constexpr std::uint64_t GiB = 1024 * MiB;

/// Holds every value of every element type exactly, and 2^64 as well.
using Number = long double;
static_assert(std::numeric_limits<Number>::digits >= 64);

/// Converts a count to a double, for coordinates and ratios, where rounding does no harm.
constexpr double real(std::uint64_t count) {
    return static_cast<double>(count);
}

constexpr std::uint64_t divideRoundingUp(std::uint64_t value, std::uint64_t divisor) {
    if (value % divisor == 0) {
        return value / divisor;
    }
    return (value / divisor) + 1;
}

constexpr std::uint64_t roundUp(std::uint64_t value, std::uint64_t multiple) {
    return divideRoundingUp(value, multiple) * multiple;
}

/// Returns the maximum on overflow, so that a huge size fails a limit check instead of wrapping around.
constexpr std::uint64_t saturatingProduct(std::uint64_t left, std::uint64_t right) {
    std::uint64_t product = 0;
    if (__builtin_mul_overflow(left, right, &product)) {
        return std::numeric_limits<std::uint64_t>::max();
    }
    return product;
}

/// The number of elements in an array of this shape. Returns the maximum on overflow.
constexpr std::uint64_t productOf(std::span<const std::uint64_t> lengths) {
    std::uint64_t product = 1;
    for (const std::uint64_t length : lengths) {
        product = saturatingProduct(product, length);
    }
    return product;
}

/// SplitMix64's output function. Every bit of the result depends on every bit of the value.
constexpr std::uint64_t scramble(std::uint64_t value) {
    value = (value ^ (value >> 30U)) * 0xBF58476D1CE4E5B9U;
    value = (value ^ (value >> 27U)) * 0x94D049BB133111EBU;
    return value ^ (value >> 31U);
}

} // namespace kernelscope
