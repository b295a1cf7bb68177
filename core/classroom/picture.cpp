#include "classroom/picture.hpp"

#include <cmath>

namespace kernelscope {
namespace {

/// The landscape's brightness, from 0 to 255: two ranges of hills under a sky with a sun. `x`, `y` and the
/// noise `grain` range from 0 to 1, and `y` points down.
double brightnessAt(double x, double y, double grain) {
    // Each range's skyline is a height plus two sine waves. All numbers here are chosen only for the look.
    const double farHills = 0.52 + (0.07 * std::sin(7 * x)) + (0.03 * std::sin((19 * x) + 1));
    const double nearHills = 0.74 + (0.08 * std::sin((4 * x) + 2)) + (0.015 * std::sin(31 * x));
    if (y > nearHills) {
        return 30 + (120 * (y - nearHills)) + (30 * grain);
    }
    if (y > farHills) {
        return 100 + (110 * (y - farHills)) + (14 * grain);
    }
    // The picture is 1.33 times as wide as high, so this factor makes the sun round.
    const bool isInTheSun = std::hypot(1.33 * (x - 0.75), y - 0.2) < 0.08;
    if (isInTheSun) {
        return 250;
    }
    return 196 + (14 * y);
}

} // namespace

GreyPicture builtInPicture() {
    constexpr std::uint64_t width = 2400;
    constexpr std::uint64_t height = 1800;
    const auto pixels = std::make_shared<HostArray>(ElementType::U8, width * height);
    const std::span<std::uint8_t> values = pixels->as<std::uint8_t>();
    for (std::uint64_t index = 0; index < values.size(); ++index) {
        const double x = real(index % width) / width;
        const double y = real(index / width) / height;
        const double grain = real(scramble(index) % 256) / 256;
        values[index] = static_cast<std::uint8_t>(brightnessAt(x, y, grain));
    }
    return {width, pixels};
}

} // namespace kernelscope
