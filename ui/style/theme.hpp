#pragma once

#include "model/result.hpp"

#include <QColor>
#include <QIcon>
#include <QPalette>

namespace kernelscope {

enum class Theme : std::uint8_t { System, Light, Dark };

void applyStyle();
void applyTheme(Theme theme);
QPalette lightPalette();

/// Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness. It repeats.
QColor seriesColour(std::size_t index, const QPalette& palette);

/// The meaning of a colour: success, failure or neither.
enum class Tone : std::uint8_t { Good, Bad, Neutral };

Tone toneOf(Status status);
QColor toneColour(Tone tone, const QPalette& palette);

/// Show statusSymbol() with it, for readers who cannot tell the colours apart.
inline QColor statusColour(Status status, const QPalette& palette) {
    return toneColour(toneOf(status), palette);
}
/// Returns black or white, whichever is more legible on `background`.
QColor inkOn(const QColor& background);
QString toneSymbol(Tone tone);
QString statusSymbol(Status status);

QIcon runIcon();
QIcon cancelIcon();

} // namespace kernelscope
