#include "lessons/slide_code.hpp"

#include "style/plain_text.hpp"
#include "style/sizes.hpp"

namespace kernelscope {

SlideCode::SlideCode(const StepCode& code, std::optional<std::uint64_t> context)
    : CodeEditor(Syntax::Kernel) {
    constexpr std::uint64_t longestWhole = 32;
    constexpr std::uint64_t usualContext = 6;
    setObjectName("slideCode");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    makeExhibit();
    QString shown = qt(code.text);
    while (shown.endsWith('\n')) {
        shown.chop(1);
    }
    setText(shown);
    markLines(code.marked);
    const QStringList lines = shown.split('\n');
    const auto lineCount = static_cast<std::uint64_t>(lines.size());
    std::uint64_t lastLine = std::min(lineCount, longestWhole);
    if (!code.marked.empty() && (context || lineCount > longestWhole)) {
        const std::uint64_t around = context.value_or(usualContext);
        const std::uint64_t firstMarked = std::clamp<std::uint64_t>(*code.marked.begin(), 1, lineCount);
        firstLine_ = firstMarked - std::min(firstMarked - 1, around);
        lastLine = std::clamp(*code.marked.rbegin() + around, firstLine_, lineCount);
    }
    rows_ = lastLine - firstLine_ + 1;
    // More lines of a short source may come into view, and must not wrap either.
    for (std::uint64_t number = 1; number <= lineCount; ++number) {
        if (lineCount <= longestWhole || (number >= firstLine_ && number <= lastLine)) {
            columns_ = std::max(columns_, lines.at(static_cast<qsizetype>(number) - 1).size());
        }
    }
}

void SlideCode::showNotes(std::multimap<std::uint64_t, QString> notes) {
    notes_ = std::move(notes);
    fit();
}

void SlideCode::matchWith(SlideCode& other) {
    rows_ = other.rows_ = std::max(rows_, other.rows_);
    columns_ = other.columns_ = std::max(columns_, other.columns_);
}

// A line is about 1.33 times the font's size high, and a character 0.67 times wide.
void SlideCode::fit() {
    // The extra columns are for the editor's margins.
    const double rows = real(rows_ + notes_.size()) + 0.6;
    const double fitting =
        std::min(height() / (1.33 * rows), width() / (0.67 * static_cast<double>(columns_ + 7)));
    QFont fitted;
    fitted.setPixelSize(static_cast<int>(std::clamp(fitting, 10.0, 40.0) * chosenTextScale()));
    setFont(fitted);
    setNotes(notes_);
    scrollToLine(static_cast<int>(firstLine_) - 1);
}

void SlideCode::resizeEvent(QResizeEvent* event) {
    CodeEditor::resizeEvent(event);
    fit();
}

} // namespace kernelscope
