#include "editor/code_editor.hpp"

#include "base/language.hpp"
#include "editor/wrapped_note.hpp"
#include "style/theme.hpp"

#include <QBoxLayout>
#include <QFontDatabase>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <Qsci/qscicommandset.h>
#include <Qsci/qscilexercpp.h>
#include <Qsci/qscilexerpython.h>
#include <Qsci/qsciscintilla.h>

namespace kernelscope {
namespace {

// Scintilla numbers its margins, markers and styles. heat_margin.cpp uses the numbers that follow these.
// A marker is a symbol in the margin that moves with its line. A note is what Scintilla calls an annotation:
// boxed text below a line.
constexpr int lineNumberMargin = 0;
constexpr int markerMargin = 1;
constexpr int noteMarker = 1;
constexpr int lineMarker = 3;
constexpr int noteStyle = 100; // above the style numbers that the lexers use
constexpr int outdatedNoteStyle = 101;
constexpr auto outdatedNoteHeading = "Before your latest edit:\n";

/// Colours C++, and the words that a kernel language adds to it. Scintilla asks for numbered sets of words:
/// set 1 holds the keywords and types, and set 2 the built-in functions.
class KernelLexer : public QsciLexerCPP {
public:
    KernelLexer(const Language& kernelLanguage, QObject* parent)
        : QsciLexerCPP(parent), keywords_(fmt::format("{} {} {}", QsciLexerCPP::keywords(1),
                                                      fmt::join(kernelLanguage.keywords, " "),
                                                      fmt::join(kernelLanguage.numberTypes, " "))),
          builtIns_(fmt::to_string(fmt::join(kernelLanguage.commonBuiltIns, " "))) {}

    [[nodiscard]] const char* keywords(int set) const override {
        if (set == 1) {
            return keywords_.c_str();
        }
        if (set == 2) {
            return builtIns_.c_str();
        }
        return nullptr;
    }

    /// Stops Scintilla from greying inactive code. The defines are set at build time, so the editor cannot
    /// know which branch of an #if is active.
    void refreshProperties() override {
        QsciLexerCPP::refreshProperties();
        emit propertyChanged("lexer.cpp.track.preprocessor", "0");
    }

private:
    std::string keywords_;
    std::string builtIns_;
};

/// Python's lexer will do, since TOML writes comments, strings and numbers the same way.
class TomlLexer : public QsciLexerPython {
public:
    using QsciLexerPython::QsciLexerPython;
    [[nodiscard]] const char* keywords(int set) const override {
        if (set == 1) {
            return "true false";
        }
        return nullptr;
    }
};

/// The colour of each of the lexer's styles.
std::map<int, QColor> coloursOf(const QsciLexer& lexer, const QPalette& palette) {
    const QColor comment = toneColour(Tone::Neutral, palette);
    const QColor keyword = seriesColour(0, palette);
    const QColor literal = toneColour(Tone::Good, palette);
    const QColor special = toneColour(Tone::Bad, palette);
    if (dynamic_cast<const TomlLexer*>(&lexer) != nullptr) {
        return {{TomlLexer::Comment, comment},
                {TomlLexer::CommentBlock, comment},
                {TomlLexer::Keyword, keyword},
                {TomlLexer::Number, keyword},
                {TomlLexer::DoubleQuotedString, literal},
                {TomlLexer::SingleQuotedString, literal}};
    }
    return {{KernelLexer::Comment, comment},     {KernelLexer::CommentLine, comment},
            {KernelLexer::CommentDoc, comment},  {KernelLexer::CommentLineDoc, comment},
            {KernelLexer::Keyword, keyword},     {KernelLexer::KeywordSet2, special},
            {KernelLexer::Number, literal},      {KernelLexer::DoubleQuotedString, literal},
            {KernelLexer::PreProcessor, literal}};
}

} // namespace

CodeEditor::CodeEditor(Syntax syntax) : text_(new QsciScintilla) {
    QsciLexer* lexer = nullptr;
    if (syntax == Syntax::Toml) {
        lexer = new TomlLexer(this);
    } else {
        lexer = new KernelLexer(openclC(), this);
    }
    text_->setLexer(lexer);
    text_->setUtf8(true);
    text_->setEolMode(QsciScintilla::EolUnix);
    text_->setIndentationsUseTabs(false);
    text_->setTabWidth(4);
    text_->setAutoIndent(true);
    // The lexer's own rule goes by a function's last line of parameters, which may be indented far.
    lexer->setAutoIndentStyle(QsciScintilla::AiMaintain);
    connect(text_, &QsciScintilla::SCN_CHARADDED, this, [this](int character) {
        int line = 0;
        int column = 0;
        text_->getCursorPosition(&line, &column);
        const QString above = text_->text(line - 1).trimmed();
        if (character == '\n' && above.endsWith('{')) {
            // A line that closes more brackets than it opens continues one further up.
            int first = line - 1;
            for (qsizetype open = above.count('(') - above.count(')'); open < 0 && first > 0;) {
                --first;
                open += text_->text(first).count('(') - text_->text(first).count(')');
            }
            text_->setIndentation(line, text_->indentation(first) + text_->tabWidth());
            text_->setCursorPosition(line, text_->indentation(line));
        } else if (character == '}' && text_->text(line).trimmed() == "}") {
            text_->unindent(line);
        }
    });
    text_->setWrapMode(QsciScintilla::WrapWord);
    text_->setWrapIndentMode(QsciScintilla::WrapIndentIndented);
    text_->setMarginLineNumbers(lineNumberMargin, /*lnrs=*/true);
    text_->setFrameShape(QFrame::NoFrame);
    text_->setMarginWidth(markerMargin, /*width=*/12);
    text_->markerDefine(QsciScintilla::Circle, noteMarker);
    text_->markerDefine(QsciScintilla::Background, lineMarker);
    text_->setAnnotationDisplay(QsciScintilla::AnnotationBoxed);
    // Leave these keys to the window, which cancels a run and sets the text size with them.
    for (const auto command : {QsciCommand::Cancel, QsciCommand::ZoomIn, QsciCommand::ZoomOut}) {
        text_->standardCommands()->find(command)->setKey(0);
    }
    text_->installEventFilter(this);
    text_->viewport()->installEventFilter(this);
    setFocusProxy(text_);

    find_->setObjectName("find");
    find_->setAccessibleName("Find");
    find_->setPlaceholderText("Find. Enter goes on, Shift+Enter goes back, Esc closes.");
    find_->installEventFilter(this);
    find_->hide();

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(text_);
    layout->addWidget(find_);
    applyFont();

    connect(find_, &QLineEdit::textEdited, this, [this] { find(Match::Current); });
    connect(text_, &QsciScintilla::textChanged, this, [this] {
        if (!isSetting_) {
            emit edited(text());
        }
    });
}

void CodeEditor::applyFont() {
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(fontInfo().pointSizeF() * 1.1);
    text_->lexer()->setFont(fixed);
    text_->setMarginsFont(fixed);
    text_->setMarginWidth(lineNumberMargin, "0000"); // as wide as this text
    for (const int style : {noteStyle, outdatedNoteStyle}) {
        text_->SendScintilla(QsciScintilla::SCI_STYLESETFONT, static_cast<std::uintptr_t>(style),
                             qPrintable(fixed.family()));
        // In hundredths of a point.
        text_->SendScintilla(QsciScintilla::SCI_STYLESETSIZEFRACTIONAL, static_cast<unsigned long>(style),
                             std::lround(fixed.pointSizeF() * 100));
    }
    applyPalette();
}

void CodeEditor::applyPalette() {
    const QPalette colours = palette();
    QsciLexer& lexer = *text_->lexer();
    lexer.setDefaultPaper(colours.color(QPalette::Base));
    lexer.setPaper(colours.color(QPalette::Base));
    lexer.setColor(colours.color(QPalette::Text));
    for (const auto& [style, colour] : coloursOf(lexer, colours)) {
        lexer.setColor(colour, style);
    }
    const QColor noteColour = toneColour(Tone::Bad, colours);
    text_->setCaretForegroundColor(colours.color(QPalette::Text));
    text_->setMarginsBackgroundColor(colours.color(QPalette::Base));
    text_->setMarginsForegroundColor(toneColour(Tone::Neutral, colours));
    text_->setSelectionBackgroundColor(colours.color(QPalette::Highlight));
    text_->setSelectionForegroundColor(colours.color(QPalette::HighlightedText));
    text_->setMarkerBackgroundColor(noteColour, noteMarker);
    text_->setMarkerForegroundColor(noteColour, noteMarker);
    text_->setMarkerBackgroundColor(tinted(colours.color(QPalette::Base), seriesColour(1, colours), 0.25F),
                                    lineMarker);
    for (const auto& [style, ink] : {std::pair<unsigned long, QColor>(noteStyle, noteColour),
                                     {outdatedNoteStyle, toneColour(Tone::Neutral, colours)}}) {
        text_->SendScintilla(QsciScintilla::SCI_STYLESETFORE, style, ink);
        text_->SendScintilla(QsciScintilla::SCI_STYLESETBACK, style, colours.color(QPalette::AlternateBase));
    }
    // Style 0 is the lexer's default one, so this is the font of plain code.
    heat_.restyle(lexer.font(0), colours);
    heat_.annotate();
}

void CodeEditor::changeEvent(QEvent* event) {
    QWidget::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        applyPalette();
    } else if (event->type() == QEvent::FontChange) {
        applyFont();
    }
}

QString CodeEditor::text() const {
    return text_->text();
}

void CodeEditor::setText(const QString& text) {
    if (text == this->text()) {
        return;
    }
    const QScopedValueRollback setting(isSetting_, true);
    const bool wasReadOnly = text_->isReadOnly();
    const int top = text_->firstVisibleLine();
    text_->setReadOnly(false);
    // QsciScintilla::setText() would empty the undo history.
    text_->selectAll();
    text_->replaceSelectedText(text);
    text_->setCursorPosition(0, 0);
    text_->setFirstVisibleLine(top);
    text_->setReadOnly(wasReadOnly);
}

void CodeEditor::forgetHistory() {
    text_->SendScintilla(QsciScintilla::SCI_EMPTYUNDOBUFFER);
    text_->setFirstVisibleLine(0);
    heat_.show({});
    setNotes({});
}

void CodeEditor::setReadOnly(bool isReadOnly) {
    text_->setReadOnly(isReadOnly);
}

void CodeEditor::makeExhibit() {
    text_->setReadOnly(true);
    text_->setFocusPolicy(Qt::NoFocus);
    text_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setFocusProxy(nullptr);
}

void CodeEditor::markLines(const std::set<std::uint64_t>& numbers) {
    text_->markerDeleteAll(lineMarker);
    for (const std::uint64_t number : numbers) {
        text_->markerAdd(static_cast<int>(number) - 1, lineMarker);
    }
}

void CodeEditor::scrollToLine(int line) {
    text_->setCursorPosition(line, 0);
    // The view counts rows on the screen, which include wrapped lines and notes, so the line is converted.
    text_->setFirstVisibleLine(
        static_cast<int>(text_->SendScintilla(QsciScintilla::SCI_VISIBLEFROMDOCLINE, line)));
}

void CodeEditor::setNotes(const std::multimap<std::uint64_t, QString>& notes) {
    text_->clearAnnotations();
    text_->markerDeleteAll(noteMarker);
    for (const auto& [number, note] : notes) {
        const int line = std::clamp(static_cast<int>(number), 1, text_->lines()) - 1;
        const QString existing = annotationBelow(*text_, line);
        QString annotation = wrappedNote(*text_, line, note);
        // Several notes for one line are stacked in one annotation, without repeats.
        if (!existing.contains(annotation)) {
            if (!existing.isEmpty()) {
                annotation.prepend(existing + '\n');
            }
            text_->annotate(line, annotation, noteStyle);
        }
        text_->markerAdd(line, noteMarker);
        if (number == notes.begin()->first) {
            revealLine(number);
        }
    }
    // The heat margin's findings are annotations too, so they were cleared above. This writes them again,
    // under the lines that have no note.
    heat_.annotate();
}

void CodeEditor::revealLine(std::uint64_t number) {
    const int line = std::clamp(static_cast<int>(number), 1, text_->lines()) - 1;
    text_->ensureLineVisible(line);
    // Show the next two lines as well, and with them any note below this one.
    const int start = text_->positionFromLineIndex(line, 0);
    const int end = text_->positionFromLineIndex(std::min(line + 2, text_->lines() - 1), 0);
    text_->SendScintilla(QsciScintilla::SCI_SCROLLRANGE, static_cast<unsigned long>(end),
                         static_cast<long>(start));
}

void CodeEditor::setNotesOutdated(bool areOutdated) {
    // Visit every line that has a note's marker. Scintilla takes the markers to look for as a bit mask.
    constexpr unsigned markerMask = 1U << noteMarker;
    for (int line = text_->markerFindNext(0, markerMask); line >= 0;
         line = text_->markerFindNext(line + 1, markerMask)) {
        const QString note = annotationBelow(*text_, line).remove(outdatedNoteHeading);
        if (note.isEmpty()) {
            continue;
        }
        if (areOutdated) {
            text_->annotate(line, outdatedNoteHeading + note, outdatedNoteStyle);
        } else {
            text_->annotate(line, note, noteStyle);
        }
    }
}

QString CodeEditor::noteAt(std::uint64_t line) const {
    return annotationBelow(*text_, static_cast<int>(line) - 1);
}

void CodeEditor::find(Match match) {
    const bool forwards = match != Match::Previous;
    const auto from =
        match == Match::Next ? QsciScintilla::SCI_GETSELECTIONEND : QsciScintilla::SCI_GETSELECTIONSTART;
    int line = 0;
    int index = 0;
    text_->lineIndexFromPosition(static_cast<int>(text_->SendScintilla(from)), &line, &index);
    // Search for plain text: no regular expression (re), ignoring case (cs), and also within words (wo).
    const bool isFound = text_->findFirst(find_->text(), /*re=*/false, /*cs=*/false, /*wo=*/false,
                                          /*wrap=*/true, forwards, line, index);
    if (!isFound) {
        text_->setCursorPosition(line, index); // deselect the previous match
    }
}

std::function<void()> CodeEditor::actionOf(const QKeyEvent& key) {
    const bool hasControl = key.modifiers().testFlag(Qt::ControlModifier);
    if (key.matches(QKeySequence::Find)) {
        return [this] {
            find_->show();
            find_->setFocus();
            find_->selectAll();
        };
    }
    const bool isEnterInFindBar = find_->hasFocus() && key.key() == Qt::Key_Return && !hasControl;
    if (key.key() == Qt::Key_F3 || isEnterInFindBar) {
        const Match match = key.modifiers().testFlag(Qt::ShiftModifier) ? Match::Previous : Match::Next;
        return [this, match] { find(match); };
    }
    if (key.key() == Qt::Key_Escape && find_->isVisible()) {
        return [this] {
            find_->hide();
            text_->setFocus();
        };
    }
    // Scintilla would type the character of a Ctrl combination that it does not know, so swallow that key.
    const bool wouldBeTyped = key.type() == QEvent::KeyPress && hasControl &&
                              !key.modifiers().testFlag(Qt::AltModifier) && !key.text().isEmpty() &&
                              key.text().front().isPrint();
    if (wouldBeTyped && !find_->hasFocus() &&
        text_->standardCommands()->boundTo(key.keyCombination().toCombined()) == nullptr) {
        return [] {};
    }
    return {};
}

std::uint64_t CodeEditor::lineAt(QPoint point) const {
    const long position =
        text_->SendScintilla(QsciScintilla::SCI_POSITIONFROMPOINT,
                             static_cast<unsigned long>(std::max(point.x(), 0)), long{point.y()});
    const long lineFromZero = text_->SendScintilla(QsciScintilla::SCI_LINEFROMPOSITION, position);
    return static_cast<std::uint64_t>(lineFromZero) + 1;
}

// Watches the text's viewport for resizing and clicks, and the text and the find bar for the keys that
// actionOf() takes.
bool CodeEditor::eventFilter(QObject* watched, QEvent* event) {
    if (watched == text_->viewport()) {
        if (event->type() == QEvent::Resize) {
            heat_.annotate(); // Wraps the findings to the new width.
        } else if (event->type() == QEvent::MouseButtonRelease && !text_->hasSelectedText()) {
            emit lineClicked(lineAt(static_cast<QMouseEvent*>(event)->position().toPoint()));
        }
        return false;
    }
    if (event->type() != QEvent::ShortcutOverride && event->type() != QEvent::KeyPress) {
        return false;
    }
    const std::function<void()> action = actionOf(*static_cast<QKeyEvent*>(event));
    if (!action) {
        return false;
    }
    // Qt first asks with a ShortcutOverride whether the widget wants the key. If that is accepted, the key
    // comes again as a KeyPress, and does not trigger the window's shortcut.
    event->accept();
    if (event->type() == QEvent::KeyPress) {
        action();
    }
    return true;
}

} // namespace kernelscope

#include "moc_code_editor.cpp"
