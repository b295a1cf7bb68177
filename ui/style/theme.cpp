#include "style/theme.hpp"

#include <QApplication>
#include <QPainter>
#include <QProxyStyle>
#include <QStyleOption>

namespace kernelscope {
namespace {

constexpr QRgb green = 0x009E73;
constexpr QRgb vermilion = 0xD55E00;

struct Shades {
    QRgb window, base, alternateBase, text, dimText;
};

QPalette paletteOf(const Shades& shades) {
    QPalette palette(QColor(shades.window), QColor(shades.window));
    palette.setColor(QPalette::Base, shades.base);
    palette.setColor(QPalette::AlternateBase, shades.alternateBase);
    palette.setColor(QPalette::PlaceholderText, shades.dimText);
    palette.setColor(QPalette::Highlight, 0x0072B2);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, shades.text);
        palette.setColor(QPalette::Disabled, role, shades.dimText);
    }
    return palette;
}

bool isDark(const QPalette& palette) {
    return palette.color(QPalette::Base).lightness() < 128;
}

/// Fusion is the one style that follows a palette on every desktop.
class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    // Fusion's check box outline is darker than the window and invisible in a dark theme, so redraw it.
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        if (element == PE_IndicatorCheckBox && isDark(option->palette)) {
            painter->save();
            painter->setPen(option->palette.color(QPalette::PlaceholderText));
            painter->setBrush(Qt::NoBrush);
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
            painter->restore();
        }
    }
};

QIcon shapeIcon(const QPolygon& outline, QRgb colour) {
    QPixmap pixmap(64, 64);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(colour));
    painter.drawPolygon(outline);
    painter.end();
    return pixmap;
}

} // namespace

QPalette lightPalette() {
    return paletteOf({0xF0F0F0, 0xFFFFFF, 0xF6F7F9, 0x1A1A1A, 0x858585});
}

void applyStyle() {
    QApplication::setStyle(new Style);
}

void applyTheme(Theme theme) {
    static const QPalette system = QApplication::palette();
    switch (theme) {
    case Theme::System:
        return QApplication::setPalette(system);
    case Theme::Light:
        return QApplication::setPalette(lightPalette());
    case Theme::Dark:
        return QApplication::setPalette(paletteOf({0x35383C, 0x1E2023, 0x26292D, 0xE8E8E8, 0x8C9096}));
    }
}

QColor seriesColour(std::size_t index, const QPalette& palette) {
    // The last colour is black on a light background and yellow on a dark one, so that it stays visible.
    constexpr std::array<QRgb, 7> onLight{0x0072B2, 0xE69F00, green, 0xCC79A7, vermilion, 0x56B4E9, 0x000000};
    constexpr std::array<QRgb, 7> onDark{0x56B4E9, 0xE69F00, green, 0xCC79A7, vermilion, 0x0072B2, 0xF0E442};
    return (isDark(palette) ? onDark : onLight).at(index % onLight.size());
}

Tone toneOf(Status status) {
    if (status == Status::Passed) {
        return Tone::Good;
    }
    return isFailure(status) ? Tone::Bad : Tone::Neutral;
}

QColor toneColour(Tone tone, const QPalette& palette) {
    if (tone == Tone::Good) {
        return isDark(palette) ? 0x3FD0A4 : 0x007A59;
    }
    if (tone == Tone::Bad) {
        return isDark(palette) ? 0xFF8F4D : 0xB84A00;
    }
    return isDark(palette) ? 0xB4B8BE : 0x5F6368;
}

QColor inkOn(const QColor& background) {
    return qGray(background.rgb()) > 130 ? Qt::black : Qt::white;
}

QString toneSymbol(Tone tone) {
    return tone == Tone::Good ? "✓" : tone == Tone::Bad ? "✕" : "–";
}

QString statusSymbol(Status status) {
    return status == Status::Unchecked ? "?" : toneSymbol(toneOf(status));
}

QIcon runIcon() {
    return shapeIcon({{12, 6}, {58, 32}, {12, 58}}, green);
}

QIcon cancelIcon() {
    return shapeIcon(QPolygon(QRect(10, 10, 44, 44)), vermilion);
}

} // namespace kernelscope
