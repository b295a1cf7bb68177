#pragma once

#include "base/text.hpp"

#include <array>
#include <cstdint>

namespace kernelscope {

/// The most that a buffer's values may decide in the kernels, which limits the other values that it can get.
enum class Influence : std::uint8_t {
    Results,
    /// Whether an access is made whose address depends on no buffer, as in `if (x[i] > 0) y[i] = 1`. If the
    /// job chose the values, they may be a mask that keeps such an access in bounds.
    Guards,
    /// An address, or the length of a loop.
    Steers,
};

template <>
struct EnumNames<Influence> {
    static constexpr std::array names{"results", "guards", "steers"};
};

} // namespace kernelscope
