#pragma once

#include <QFont>

#include <cstdint>

namespace kernelscope {

/// The standard gaps between things, in pixels.
namespace space {
inline constexpr int tight = 4;
inline constexpr int normal = 8;
inline constexpr int wide = 16;
inline constexpr int page = 28;
} // namespace space

inline constexpr double cornerRadius = 6;

/// All but Body are bold. Figure is the largest, for the key numbers of a report, and not for captions.
enum class TextStyle : std::uint8_t { Body, Heading, Subtitle, Title, Figure };

/// Follows the application's font, and so the text size that the user chose.
QFont fontOf(TextStyle style);

/// The text size that the user chose, as a multiple of the desktop's.
double chosenTextScale();
/// Saves the scale in the settings, rounded to a tenth and limited to 0.7 to 2. It takes effect with
/// applyTextScale().
void chooseTextScale(double scale);
/// Sets the application's font to the chosen size, times `extra`.
void applyTextScale(double extra);
/// The scale at which text is legible from the back of a room, on a screen of this size.
double presentingScale(QSize screen);

} // namespace kernelscope
