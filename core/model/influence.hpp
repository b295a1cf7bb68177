#pragma once

#include "base/text.hpp"

#include <array>
#include <cstdint>

namespace kernelscope {

/// What a buffer's values may decide in the kernels, from the least to the most. The more they decide, the
/// fewer other values are safe to validate the kernels with.
enum class Influence : std::uint8_t {
    /// They decide only the values that are computed, so any values are safe.
    Results,
    /// They decide whether an access is made, but not its address, as x does in `if (x[i] > 0) y[i] = 1`. If
    /// the job chose the values, they may be a mask that keeps such an access in bounds.
    Guards,
    /// They decide an address, or the length of a loop.
    Steers,
};

template <>
struct EnumNames<Influence> {
    static constexpr std::array names{"results", "guards", "steers"};
};

} // namespace kernelscope
