#pragma once

#include <QFontDatabase>
#include <QPlainTextEdit>

namespace kernelscope {

/// Read-only text in a fixed font, such as a program's output or a build log.
inline QPlainTextEdit* outputBox(const QString& accessibleName) {
    auto* box = new QPlainTextEdit;
    box->setAccessibleName(accessibleName);
    box->setReadOnly(true);
    box->setFrameShape(QFrame::NoFrame);
    box->setLineWrapMode(QPlainTextEdit::NoWrap);
    box->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    return box;
}

} // namespace kernelscope
