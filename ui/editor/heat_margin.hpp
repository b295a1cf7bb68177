#pragma once

#include <QString>

#include <map>

class QFont;
class QPalette;
class QsciScintilla;

namespace kernelscope {

struct LineHeat {
    double share = 0; ///< Of the kernel's cost, from 0 to 1.
    QString findings;
};

/// Shows each line's share of the cost beside its number, and its findings below it. Both move with their
/// lines.
class HeatMargin {
public:
    explicit HeatMargin(QsciScintilla& text) : text_(text) {}

    /// Lines count from 1. The margin is hidden if there are none.
    void show(const std::map<std::uint64_t, LineHeat>& lines);
    /// Greys the shares and the findings, to show that the text has changed since.
    void setOutdated(bool isOutdated);
    void restyle(const QFont& font, const QPalette& palette);
    /// Writes the findings under the lines that have no other note, wrapped to the current width.
    void annotate();

private:
    QsciScintilla& text_;
    std::map<int, QString> findings_; ///< By the handle of a marker that follows the line.
    bool isOutdated_ = false;
    bool isShown_ = false;
};

} // namespace kernelscope
