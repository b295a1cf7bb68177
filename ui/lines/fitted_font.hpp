#pragma once

#include <QWidget>

#include <algorithm>

namespace kernelscope {

/// The factor, at most 1, by which the widget's font must shrink for `text` to fit into a box of this size.
inline double scaleToFit(const QWidget& widget, const QString& text, double width, double height) {
    const QFontMetrics metrics = widget.fontMetrics();
    const int textWidth = std::max(metrics.horizontalAdvance(text), 1);
    return std::min({1.0, width / textWidth, height / metrics.ascent()});
}

/// The widget's font at `scale` times its size, but no smaller than 5 pixels.
inline QFont scaledFont(const QWidget& widget, double scale) {
    QFont font = widget.font();
    font.setPixelSize(std::max(static_cast<int>(scale * widget.fontInfo().pixelSize()), 5));
    return font;
}

} // namespace kernelscope
