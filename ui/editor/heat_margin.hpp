#pragma once

#include <QString>

#include <map>

class QFont;
class QPalette;
class QsciScintilla;

namespace kernelscope {

/// What the simulator has found out about one line. Its "heat" is its cost, since the margin is coloured more
/// strongly for a costlier line.
struct LineHeat {
    /// The line's share of the kernel's cost, from 0 to 1.
    double share = 0;
    QString findings;
};

/// Shows each line's share of the cost beside its number, and its findings below it. Both move with their
/// lines when the text is edited.
class HeatMargin {
public:
    explicit HeatMargin(QsciScintilla& text) : text_(text) {}

    /// Replaces what is shown. The keys are line numbers, from 1. The margin is hidden if `lines` is empty.
    void show(const std::map<std::uint64_t, LineHeat>& lines);
    /// Greys the shares and the findings, to show that the text has changed since they were measured.
    void setOutdated(bool isOutdated);
    /// Sets the font and the colours of the shares and the findings, and the margin's width.
    void restyle(const QFont& font, const QPalette& palette);
    /// Writes the findings under the lines that have no other note, wrapped to the current width.
    void annotate();

private:
    QsciScintilla& text_;
    /// Each line's findings, by the handle of an invisible Scintilla marker that moves with the line.
    std::map<int, QString> findings_;
    bool isOutdated_ = false;
    bool isShown_ = false;
};

} // namespace kernelscope
