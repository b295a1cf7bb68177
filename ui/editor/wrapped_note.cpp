#include "editor/wrapped_note.hpp"

#include <Qsci/qscilexer.h>
#include <Qsci/qsciscintilla.h>

namespace kernelscope {

QString wrappedNote(const QsciScintilla& text, int line, const QString& note) {
    const int margins = text.marginWidth(0) + text.marginWidth(1) + text.marginWidth(2) + 45;
    const qsizetype columns =
        std::max((text.width() - margins) / QFontMetrics(text.lexer()->font(0)).averageCharWidth(), 30) -
        text.indentation(line);
    QStringList lines;
    for (const QString& paragraph : note.split('\n')) {
        lines.append("");
        for (const QString& word : paragraph.split(' ')) {
            if (!lines.back().isEmpty() && lines.back().size() + word.size() + 1 >= columns) {
                lines.append("");
            }
            lines.back() += (lines.back().isEmpty() ? "" : " ") + word;
        }
    }
    return lines.join('\n');
}

} // namespace kernelscope
