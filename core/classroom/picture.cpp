#include "classroom/picture.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// `x` and `y` range from 0 to 1, and `y` points down.
double brightnessAt(double x, double y, double grain) {
    const double farHills = 0.52 + (0.07 * std::sin(7 * x)) + (0.03 * std::sin((19 * x) + 1));
    const double nearHills = 0.74 + (0.08 * std::sin((4 * x) + 2)) + (0.015 * std::sin(31 * x));
    if (y > nearHills) {
        return 30 + (120 * (y - nearHills)) + (30 * grain);
    }
    if (y > farHills) {
        return 100 + (110 * (y - farHills)) + (14 * grain);
    }
    return std::hypot(1.33 * (x - 0.75), y - 0.2) < 0.08 ? 250 : 196 + (14 * y);
}

} // namespace

GreyPicture builtInPicture() {
    constexpr std::uint64_t width = 2400;
    constexpr std::uint64_t height = 1800;
    const auto pixels = std::make_shared<HostArray>(ElementType::U8, width * height);
    for (std::uint64_t index = 0; std::uint8_t& pixel : pixels->as<std::uint8_t>()) {
        const std::uint64_t row = index / width;
        pixel = static_cast<std::uint8_t>(brightnessAt(static_cast<double>(index % width) / width,
                                                       static_cast<double>(row) / height,
                                                       static_cast<double>(scramble(index) % 256) / 256));
        ++index;
    }
    return {width, pixels};
}

} // namespace kernelscope
