#pragma once

#include "analysis/status_words.hpp"

#include <QColor>
#include <QPalette>

namespace kernelscope {

/// The colours of the whole window. `System` is light or dark, as the desktop is.
enum class Theme : std::uint8_t { System, Light, Dark };

void applyTheme(Theme theme);
QPalette lightPalette();
bool isDark(const QPalette& palette);

/// Mixes `tint` into `ground`. A `fraction` of 0 gives `ground`, and 1 gives `tint`.
QColor tinted(const QColor& ground, const QColor& tint, float fraction);
/// The faint colour of borders and separators.
QColor lineColour(const QPalette& palette);

/// A colour from Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
/// The colours repeat after seven.
QColor seriesColour(std::size_t index, const QPalette& palette);

/// The colour of a device in every plot and table. `key` comes from deviceKeyOf(). Each new device gets the
/// next colour, and has it for as long as the program runs.
QColor deviceColour(const std::string& key, const QPalette& palette);

/// The colour of the current tab or row, and of icons that should catch the eye.
inline QColor accentColour(const QPalette& palette) {
    return seriesColour(0, palette);
}

/// The text colour for good news (green), a caution (amber), bad news (red) or anything neutral (grey).
QColor toneColour(Tone tone, const QPalette& palette);

/// Wherever this colour is used, show statusSymbol() too, for readers who cannot tell the colours apart.
inline QColor statusColour(Status status, const QPalette& palette) {
    return toneColour(toneOf(status), palette);
}
/// Returns black or white, whichever is more legible on `background`.
QColor inkOn(const QColor& background);
QString toneSymbol(Tone tone);
/// The symbol of the status's tone, except that an unchecked result gets "?".
QString statusSymbol(Status status);

} // namespace kernelscope
