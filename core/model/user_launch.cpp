#include "model/user_launch.hpp"

#include "base/half.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// An integer type must hold the value exactly. A float type may round it, and also holds infinities and NaN.
template <typename T>
bool canHold(Number value) {
    const bool isInRange =
        value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max();
    if constexpr (std::is_integral_v<T>) {
        return isInRange && value == std::floor(value);
    } else {
        return isInRange || !std::isfinite(value);
    }
}

} // namespace

std::optional<ValueBytes> bytesOf(Number value, ElementType type) {
    if (type == ElementType::F16) {
        if (std::abs(value) > largestHalf && std::isfinite(value)) {
            return std::nullopt;
        }
        // The host has no f16 type, so the bits of the half are passed as a u16.
        return bytesOf(halfBitsOf(static_cast<double>(value)), ElementType::U16);
    }
    // visitType() calls the lambda with T as the C++ type that matches `type`.
    return visitType(type, [&]<typename T>(T) -> std::optional<ValueBytes> {
        if (!canHold<T>(value)) {
            return std::nullopt;
        }
        const auto typed = static_cast<T>(value);
        const auto bytes = std::as_bytes(std::span(&typed, 1));
        return ValueBytes{{bytes.begin(), bytes.end()}};
    });
}

} // namespace kernelscope
