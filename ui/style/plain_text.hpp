#pragma once

#include <QLabel>
#include <QString>

#include "base/text.hpp"
#include <string>

namespace kernelscope {

// Text helpers. Names and messages come from drivers and files, so labels and tooltips must not render them
// as markup.

inline QString qt(const std::string& text) {
    return QString::fromStdString(text);
}

/// Shortens a device's label, "NAME · DETAILS", to `width` pixels. It cuts mainly the name, since the details
/// distinguish devices of the same name.
inline QString elidedDevice(const QFontMetrics& metrics, const std::string& label, int width) {
    const QString name = qt(label).section(" · ", 0, 0);
    const QString rest = metrics.elidedText(qt(label).mid(name.size()), Qt::ElideMiddle, width * 2 / 3);
    return metrics.elidedText(name, Qt::ElideMiddle, width - metrics.horizontalAdvance(rest)) + rest;
}

/// A tooltip that shows the first 2,000 characters of `text` literally. Empty text gives no tooltip.
inline QString plainToolTip(const QString& text) {
    if (text.isEmpty()) {
        return text;
    }
    return "<p style='white-space:pre-wrap'>" + text.left(2000).toHtmlEscaped() + "</p>";
}

/// Makes the label show its text literally, wrapped and selectable.
inline void makePlain(QLabel& label, const QString& objectName) {
    label.setObjectName(objectName);
    label.setTextFormat(Qt::PlainText);
    label.setWordWrap(true);
    label.setTextInteractionFlags(Qt::TextSelectableByMouse);
}

inline QLabel* plainLabel(const QString& objectName) {
    auto* label = new QLabel;
    makePlain(*label, objectName);
    return label;
}

} // namespace kernelscope
