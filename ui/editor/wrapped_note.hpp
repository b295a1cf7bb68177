#pragma once

#include <QString>

class QsciScintilla;

namespace kernelscope {

/// Wraps a note for this line, which Scintilla would otherwise cut off at the edge.
QString wrappedNote(const QsciScintilla& text, int line, const QString& note);

} // namespace kernelscope
