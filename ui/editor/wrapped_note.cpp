#include "editor/wrapped_note.hpp"

#include <Qsci/qscilexer.h>
#include <Qsci/qsciscintilla.h>

namespace kernelscope {

QString wrappedNote(const QsciScintilla& text, int line, const QString& note) {
    constexpr int sparePixels = 45; // Room for the scroll bar and the note's box.
    // The three margins hold the line numbers, the notes' markers and the shares of the cost.
    const int margins = text.marginWidth(0) + text.marginWidth(1) + text.marginWidth(2) + sparePixels;
    constexpr int fewestColumns = 30;
    const int characterWidth = QFontMetrics(text.lexer()->font(0)).averageCharWidth();
    // Scintilla indents an annotation as far as its line.
    const qsizetype columns =
        std::max((text.width() - margins) / characterWidth, fewestColumns) - text.indentation(line);
    // Fill each line with words, and start a new one when the next word does not fit.
    QStringList lines;
    for (const QString& paragraph : note.split('\n')) {
        lines.append("");
        for (const QString& word : paragraph.split(' ')) {
            if (lines.back().isEmpty()) {
                lines.back() = word;
            } else if (lines.back().size() + 1 + word.size() < columns) {
                lines.back() += ' ' + word;
            } else {
                lines.append(word);
            }
        }
    }
    return lines.join('\n');
}

QString annotationBelow(const QsciScintilla& text, int line) {
    const auto number = static_cast<unsigned long>(line);
    // Without a buffer, this message returns the annotation's length. With one, it copies the text.
    QByteArray bytes(text.SendScintilla(QsciScintilla::SCI_ANNOTATIONGETTEXT, number), '\0');
    text.SendScintilla(QsciScintilla::SCI_ANNOTATIONGETTEXT, number, static_cast<void*>(bytes.data()));
    return QString::fromUtf8(bytes);
}

} // namespace kernelscope
