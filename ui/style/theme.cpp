#include "style/theme.hpp"

#include <QApplication>
#include <map>

namespace kernelscope {
namespace {

constexpr QRgb green = 0x009E73;
constexpr QRgb vermilion = 0xD55E00;

/// The colours in which the light and the dark theme differ. `base` is the background of fields and tables,
/// and `alternateBase` that of every second row.
struct Shades {
    QRgb window, base, alternateBase, text, dimText;
};

/// One colour in two forms, each legible on its kind of background.
struct ThemedColour {
    QRgb onLight;
    QRgb onDark;
};

ThemedColour themedColourOf(Tone tone) {
    if (tone == Tone::Good) {
        return {.onLight = 0x007A59, .onDark = 0x3FD0A4};
    }
    if (tone == Tone::Caution) {
        return {.onLight = 0x8A6100, .onDark = 0xE8C04A};
    }
    if (tone == Tone::Bad) {
        return {.onLight = 0xB84A00, .onDark = 0xFF8F4D};
    }
    return {.onLight = 0x5F6368, .onDark = 0xB4B8BE};
}

QPalette paletteOf(const Shades& shades) {
    // From the colours of buttons and of the window, Qt derives all the others.
    QPalette palette(QColor(shades.window), QColor(shades.window));
    palette.setColor(QPalette::Base, shades.base);
    palette.setColor(QPalette::AlternateBase, shades.alternateBase);
    palette.setColor(QPalette::PlaceholderText, shades.dimText);
    palette.setColor(QPalette::Highlight, 0x0072B2);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, accentColour(palette));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(role, shades.text);
        palette.setColor(QPalette::Disabled, role, shades.dimText);
    }
    return palette;
}

} // namespace

QPalette lightPalette() {
    return paletteOf({.window = 0xEEF0F3,
                      .base = 0xFFFFFF,
                      .alternateBase = 0xF6F7F9,
                      .text = 0x1A1A1A,
                      .dimText = 0x7A7F86});
}

bool isDark(const QPalette& palette) {
    return palette.color(QPalette::Base).lightness() < 128;
}

QColor tinted(const QColor& ground, const QColor& tint, float fraction) {
    const auto mix = [fraction](float from, float to) { return from + (fraction * (to - from)); };
    return QColor::fromRgbF(mix(ground.redF(), tint.redF()), mix(ground.greenF(), tint.greenF()),
                            mix(ground.blueF(), tint.blueF()));
}

QColor lineColour(const QPalette& palette) {
    return tinted(palette.color(QPalette::Base), palette.color(QPalette::Active, QPalette::Text), 0.17F);
}

void applyTheme(Theme theme) {
    // The desktop's palette can be read only on the first call, since this function replaces it.
    static const bool isSystemDark = isDark(QApplication::palette());
    if (theme == Theme::Dark || (theme == Theme::System && isSystemDark)) {
        QApplication::setPalette(paletteOf({.window = 0x2E3135,
                                            .base = 0x1E2023,
                                            .alternateBase = 0x26292D,
                                            .text = 0xE8E8E8,
                                            .dimText = 0x8C9096}));
    } else {
        QApplication::setPalette(lightPalette());
    }
}

QColor seriesColour(std::size_t index, const QPalette& palette) {
    // The last colour is black on a light background and yellow on a dark one, so that it stays visible.
    constexpr std::array<QRgb, 7> onLight{0x0072B2, 0xE69F00, green, 0xCC79A7, vermilion, 0x56B4E9, 0x000000};
    constexpr std::array<QRgb, 7> onDark{0x56B4E9, 0xE69F00, green, 0xCC79A7, vermilion, 0x0072B2, 0xF0E442};
    if (isDark(palette)) {
        return onDark.at(index % onDark.size());
    }
    return onLight.at(index % onLight.size());
}

QColor deviceColour(const std::string& key, const QPalette& palette) {
    static std::map<std::string, std::size_t> indices;
    return seriesColour(indices.try_emplace(key, indices.size()).first->second, palette);
}

QColor toneColour(Tone tone, const QPalette& palette) {
    const ThemedColour colour = themedColourOf(tone);
    return isDark(palette) ? colour.onDark : colour.onLight;
}

QColor inkOn(const QColor& background) {
    constexpr int lightestDarkGrey = 130; // On a scale of 0 to 255.
    return qGray(background.rgb()) > lightestDarkGrey ? Qt::black : Qt::white;
}

QString toneSymbol(Tone tone) {
    constexpr std::array symbols{"✓", "✕", "⚠", "–"}; // in the order of Tone
    return symbols.at(static_cast<std::size_t>(tone));
}

QString statusSymbol(Status status) {
    if (status == Status::Unchecked) {
        return "?";
    }
    return toneSymbol(toneOf(status));
}

} // namespace kernelscope
