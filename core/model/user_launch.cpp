#include "model/user_launch.hpp"

#include "base/half.hpp"

#include <cmath>

namespace kernelscope {

std::optional<ValueBytes> bytesOf(Number value, ElementType type) {
    if (type == ElementType::F16) {
        return std::abs(value) > largestHalf && std::isfinite(value)
                   ? std::nullopt
                   : bytesOf(halfBitsOf(static_cast<double>(value)), ElementType::U16);
    }
    return visitType(type, [&]<typename T>(T) -> std::optional<ValueBytes> {
        const bool isInRange =
            value >= std::numeric_limits<T>::lowest() && value <= std::numeric_limits<T>::max();
        if (std::is_integral_v<T> ? !isInRange || value != std::floor(value)
                                  : !isInRange && std::isfinite(value)) {
            return std::nullopt;
        }
        const auto typed = static_cast<T>(value);
        const auto bytes = std::as_bytes(std::span(&typed, 1));
        return ValueBytes{{bytes.begin(), bytes.end()}};
    });
}

} // namespace kernelscope
