#include "style/sizes.hpp"

#include <QApplication>
#include <QFontInfo>
#include <QSettings>
#include <QWidget>

#include <array>
#include <cmath>

namespace kernelscope {
namespace {

/// The key in the application's settings.
constexpr auto textScaleKey = "v1/textScale";
constexpr double smallestTextScale = 0.7;
constexpr double largestTextScale = 2;

/// The application's font as it was on the first call, before any scale was applied.
const QFont& desktopFont() {
    static const QFont font = QApplication::font();
    return font;
}

QFont scaled(QFont font, double scale) {
    font.setPointSizeF(QFontInfo(font).pointSizeF() * scale);
    return font;
}

} // namespace

QFont fontOf(TextStyle style) {
    constexpr std::array scales{1.0, 1.0, 1.25, 1.75, 2.0}; // in the order of TextStyle
    QFont font = scaled(QApplication::font(), scales.at(static_cast<std::size_t>(style)));
    font.setBold(style != TextStyle::Body);
    return font;
}

double chosenTextScale() {
    const double saved = QSettings().value(textScaleKey, 1).toDouble();
    if (saved >= smallestTextScale && saved <= largestTextScale) {
        return saved;
    }
    return 1;
}

void chooseTextScale(double scale) {
    QSettings().setValue(textScaleKey,
                         std::clamp(std::round(scale * 10) / 10, smallestTextScale, largestTextScale));
}

void applyTextScale(double extra) {
    const double scale = extra * chosenTextScale();
    QFont font = desktopFont();
    if (scale != 1) {
        font = scaled(font, scale);
    }
    if (font != QApplication::font()) {
        QApplication::setFont(font);
    }
    // Tell every widget. Qt sends this event only to windows, and a widget with a font of its own does not
    // inherit the change.
    for (QWidget* widget : QApplication::allWidgets()) {
        QCoreApplication::postEvent(widget, new QEvent(QEvent::ApplicationFontChange));
    }
}

double presentingScale(QSize screen) {
    // The font is a 40th of the screen's height or a 70th of its width, whichever is less, but at least 16
    // pixels.
    const double pixels = std::max(std::min(screen.height() / 40.0, screen.width() / 70.0), 16.0);
    return pixels / QFontInfo(desktopFont()).pixelSize();
}

} // namespace kernelscope
