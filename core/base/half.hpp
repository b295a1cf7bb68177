#pragma once

// Conversions to and from f16 ("half"), which the host stores as the 16 bits of each value.

#include "base/host_array.hpp"

namespace kernelscope {

inline constexpr double largestHalf = 65504;

/// The bits of the nearest f16.
std::uint16_t halfBitsOf(double value);

float floatOfHalfBits(std::uint16_t bits);

/// Converts f16 values to f32, which is exact.
HostArray widenedHalves(ArrayView halves);
/// Rounds values of any of the other types to f16.
HostArray roundedToHalves(ArrayView values);

} // namespace kernelscope
