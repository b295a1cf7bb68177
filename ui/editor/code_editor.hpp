#pragma once

#include "editor/heat_margin.hpp"

#include <QLineEdit>
#include <QWidget>

#include <functional>
#include <map>
#include <set>

namespace kernelscope {

/// A text editor with highlighting, line numbers, undo, a find bar, and notes below lines.
class CodeEditor : public QWidget {
    Q_OBJECT

public:
    enum class Syntax : std::uint8_t { Kernel, Toml };

    explicit CodeEditor(Syntax syntax);

    [[nodiscard]] QString text() const;
    /// Replaces the text as one undoable step, without emitting edited().
    void setText(const QString& text);
    /// Starts afresh for another file: no undo history, notes or costs, and scrolled to the top.
    void forgetHistory();
    /// Puts the cursor on `line`, and scrolls that line to the top. Unlike elsewhere in this class, `line`
    /// counts from 0.
    void scrollToLine(int line);
    void setReadOnly(bool isReadOnly);
    /// Makes the editor a display only: it is read-only, and leaves all keys to the window.
    void makeExhibit();
    /// Tints these lines, which count from 1, and no others.
    void markLines(const std::set<std::uint64_t>& numbers);

    /// Replaces the notes below the lines, which count from 1. The first note is brought into view.
    void setNotes(const std::multimap<std::uint64_t, QString>& notes);
    /// Greys the notes, and heads each with a remark that it is older than the latest edit. False undoes
    /// both.
    void setNotesOutdated(bool areOutdated);
    /// The note below a line, as shown.
    [[nodiscard]] QString noteAt(std::uint64_t line) const;
    /// The margin that shows each line's share of the kernel's cost.
    [[nodiscard]] HeatMargin& heat() { return heat_; }
    /// Scrolls to the line, which counts from 1, if it is out of view.
    void revealLine(std::uint64_t number);

signals:
    /// The user clicked on a line, which counts from 1, without selecting any text.
    void lineClicked(std::uint64_t line);
    void edited(const QString& text);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;

private:
    /// Which match find() selects. `Current` searches from the start of the selection, so that a match grows
    /// as the user types.
    enum class Match : std::uint8_t { Current, Next, Previous };

    void applyFont();
    void applyPalette();
    /// Selects a match for the text of the find bar.
    void find(Match match);
    /// The line at a point of the viewport, counted from 1.
    [[nodiscard]] std::uint64_t lineAt(QPoint point) const;
    /// Returns what the editor does for a key, in place of the window's shortcut. Empty if the editor does
    /// not take the key.
    std::function<void()> actionOf(const QKeyEvent& key);

    QsciScintilla* text_;
    HeatMargin heat_{*text_};
    QLineEdit* find_ = new QLineEdit;
    bool isSetting_ = false; ///< setText() is changing the text, not the user.
};

} // namespace kernelscope
