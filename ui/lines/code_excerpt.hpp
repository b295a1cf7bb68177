#pragma once

#include <QWidget>

#include <set>

namespace kernelscope {

/// A few lines of code around the marked ones, as large as they fit.
class CodeExcerpt : public QWidget {
public:
    CodeExcerpt();

    /// Shows `text` around the `marked` lines, which count from 1. Blank lines are left out. So are comments,
    /// preprocessor lines and the TRACE macros of kernels/common/trace.cl, unless their line is marked.
    /// Nothing is shown if no line is marked.
    void showCode(const QString& text, const std::set<std::uint64_t>& marked);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Line {
        std::uint64_t number = 0;
        QString code;
        bool isMarked = false;
    };

    [[nodiscard]] static std::vector<Line> codeLinesOf(const QString& text,
                                                       const std::set<std::uint64_t>& marked);
    /// Returns `lines_` broken at spaces into rows of at most `columns` characters. A row stays longer if it
    /// has no space to break at. A row that continues a line has the number 0.
    [[nodiscard]] std::vector<Line> wrapped(qsizetype columns) const;

    std::vector<Line> lines_;
};

} // namespace kernelscope
