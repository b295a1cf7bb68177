#pragma once

#include <QString>

class QsciScintilla;

namespace kernelscope {

/// Breaks a note into lines that fit below `line` of the editor. Scintilla does not wrap annotations, but
/// cuts them off at the edge.
QString wrappedNote(const QsciScintilla& text, int line, const QString& note);

} // namespace kernelscope
