#include "plan/garbage.hpp"

#include "plan/launch_plan.hpp"

#include <bit>

namespace kernelscope {
namespace {

/// The byte for each kind of Garbage, in the order of that enum: NaN, highest, lowest and zero. Integers have
/// no NaN, and get the arbitrary 0xA5 for it. For floats, the highest and the lowest are the most extreme
/// bytes that still repeat to a finite number.
std::array<std::uint8_t, 4> garbageBytesOf(ElementType type) {
    if (type == ElementType::F16) {
        return {0xFF, 0x7B, 0xFB, 0};
    }
    if (isFloat(type)) {
        return {0xFF, 0x7F, 0xFE, 0};
    }
    const bool isUnsigned = withoutSign(type) == type;
    if (isUnsigned) {
        return {0xA5, 0xFF, 0, 0};
    }
    return {0xA5, 0x7F, 0x80, 0};
}

} // namespace

std::byte garbageByte(Garbage garbage, ElementType type) {
    return std::byte{garbageBytesOf(type).at(static_cast<std::size_t>(garbage))};
}

std::vector<std::byte> guardPatternOf(std::size_t buffer, ElementType type, Garbage first) {
    constexpr std::size_t period = 1024; // The pattern repeats after this many bytes.
    const std::size_t width = byteSize(type);
    const std::size_t lowestByte = std::endian::native == std::endian::little ? 0 : width - 1;
    const std::array kinds = garbageBytesOf(type);

    // The trailing guard also covers the buffer's padding, so it can be a few bytes longer than guardBytes. A
    // whole period is added for that, since the loop below copies whole periods.
    std::vector<std::byte> pattern(guardBytes + period);
    // Fill the first period, and then repeat it.
    for (std::size_t element = 0; element < period / width; ++element) {
        // The elements cycle through the four kinds of garbage, starting with `first`.
        const std::size_t kind = (static_cast<std::size_t>(first) + element) % kinds.size();
        const std::span bytes = std::span(pattern).subspan(element * width, width);
        std::ranges::fill(bytes, std::byte{kinds.at(kind)});
        if (static_cast<Garbage>(kind) == Garbage::NotANumber) {
            // A NaN is still a NaN with any lowest byte, so that byte can differ by buffer and by element,
            // for which scramble() gives a hash. It runs from 1 to 254, so a float never equals the all-0xFF
            // NaN of garbageByte(). 61 and 254 have no common factor, so any 254 consecutive buffers get
            // different bytes.
            bytes[lowestByte] = static_cast<std::byte>(1 + ((scramble(element + 1) + (buffer * 61)) % 254));
        }
    }
    for (auto next = pattern.begin() + period; next != pattern.end(); next += period) {
        std::copy_n(pattern.begin(), period, next);
    }
    return pattern;
}

} // namespace kernelscope
