#pragma once

#include "analysis/status_words.hpp"

#include <QColor>
#include <QPalette>

namespace kernelscope {

enum class Theme : std::uint8_t { System, Light, Dark };

void applyTheme(Theme theme);
QPalette lightPalette();
bool isDark(const QPalette& palette);

/// Mixes this fraction of `tint` into `ground`.
QColor tinted(const QColor& ground, const QColor& tint, float fraction);
/// For borders and separators.
QColor lineColour(const QPalette& palette);

/// Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness. It repeats.
QColor seriesColour(std::size_t index, const QPalette& palette);

/// For what is current, and for icons that should catch the eye.
inline QColor accentColour(const QPalette& palette) {
    return seriesColour(0, palette);
}

QColor toneColour(Tone tone, const QPalette& palette);

/// Show statusSymbol() with it, for readers who cannot tell the colours apart.
inline QColor statusColour(Status status, const QPalette& palette) {
    return toneColour(toneOf(status), palette);
}
/// Returns black or white, whichever is more legible on `background`.
QColor inkOn(const QColor& background);
QString toneSymbol(Tone tone);
QString statusSymbol(Status status);

} // namespace kernelscope
