#include "style/sizes.hpp"

#include <QApplication>
#include <QFontInfo>
#include <QSettings>
#include <QWidget>

#include <array>
#include <cmath>

namespace kernelscope {
namespace {

constexpr auto textScaleKey = "v1/textScale";
constexpr double smallestTextScale = 0.7;
constexpr double largestTextScale = 2;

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
    constexpr std::array scales{1.0, 1.0, 1.25, 1.75, 2.0};
    QFont font = scaled(QApplication::font(), scales.at(static_cast<std::size_t>(style)));
    font.setBold(style != TextStyle::Body);
    return font;
}

double chosenTextScale() {
    const double saved = QSettings().value(textScaleKey, 1).toDouble();
    return saved >= smallestTextScale && saved <= largestTextScale ? saved : 1;
}

void chooseTextScale(double scale) {
    QSettings().setValue(textScaleKey,
                         std::clamp(std::round(scale * 10) / 10, smallestTextScale, largestTextScale));
}

void applyTextScale(double extra) {
    const double scale = extra * chosenTextScale();
    const QFont font = scale == 1 ? desktopFont() : scaled(desktopFont(), scale);
    if (font != QApplication::font()) {
        QApplication::setFont(font);
    }
    // Qt tells only the windows, and a widget with a font of its own inherits no change.
    for (QWidget* widget : QApplication::allWidgets()) {
        QCoreApplication::postEvent(widget, new QEvent(QEvent::ApplicationFontChange));
    }
}

double presentingScale(QSize screen) {
    const double pixels = std::max(std::min(screen.height() / 40.0, screen.width() / 70.0), 16.0);
    return pixels / QFontInfo(desktopFont()).pixelSize();
}

} // namespace kernelscope
