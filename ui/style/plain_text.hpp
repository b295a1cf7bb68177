#pragma once

#include <QLabel>
#include <QString>

#include <string>

namespace kernelscope {

// Names and messages come from drivers and files. These keep Qt from rendering them as markup.

inline QString qt(const std::string& text) {
    return QString::fromStdString(text);
}

/// "1 row", "2 rows".
inline QString counted(std::uint64_t count, const char* noun) {
    return QString("%1 %2%3").arg(count).arg(noun, count == 1 ? "" : "s");
}

inline QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text
                          : "<p style='white-space:pre-wrap'>" + text.left(2000).toHtmlEscaped() + "</p>";
}

inline QLabel* plainLabel(const QString& objectName) {
    auto* label = new QLabel;
    label->setObjectName(objectName);
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

} // namespace kernelscope
