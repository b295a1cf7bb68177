#pragma once

#include <QString>

class QsciScintilla;

namespace kernelscope {

/// Breaks a note into lines that fit below the editor's `line`, which counts from 0. Scintilla calls such a
/// note an annotation, and would cut it off at the edge instead of wrapping it.
QString wrappedNote(const QsciScintilla& text, int line, const QString& note);

} // namespace kernelscope
