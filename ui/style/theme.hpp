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

/// Colour never carries a status alone: each has its symbol.
QColor statusColour(Status status, const QPalette& palette);
/// Black or white, whichever reads better.
QColor inkOn(const QColor& background);
QString statusSymbol(Status status);

QIcon runIcon();
QIcon cancelIcon();

} // namespace kernelscope
