#pragma once

#include <QString>

class QsciScintilla;

namespace kernelscope {

/// Breaks a note into lines that fit below the editor's `line`, which counts from 0. Scintilla calls such a
/// note an annotation, and would cut it off at the edge instead of wrapping it.
QString wrappedNote(const QsciScintilla& text, int line, const QString& note);

/// The annotation below a line. QsciScintilla::annotation() returns uninitialised memory in version 2.14.1.
QString annotationBelow(const QsciScintilla& text, int line);

} // namespace kernelscope
