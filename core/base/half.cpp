#include "base/half.hpp"

#include <bit>

namespace kernelscope {

std::uint16_t halfBitsOf(double value) {
    return std::bit_cast<std::uint16_t>(static_cast<_Float16>(value));
}

float floatOfHalfBits(std::uint16_t bits) {
    return static_cast<float>(std::bit_cast<_Float16>(bits));
}

HostArray widenedHalves(ArrayView halves) {
    HostArray floats(ElementType::F32, halves.size());
    std::ranges::transform(halves.as<std::uint16_t>(), floats.as<float>().begin(), floatOfHalfBits);
    return floats;
}

HostArray roundedToHalves(ArrayView values) {
    HostArray halves(ElementType::F16, values.size());
    values.visit([&](auto elements) {
        std::ranges::transform(elements, halves.as<std::uint16_t>().begin(),
                               [](auto value) { return halfBitsOf(static_cast<double>(value)); });
    });
    return halves;
}

} // namespace kernelscope
