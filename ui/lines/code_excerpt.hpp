#pragma once

#include <QWidget>

#include <set>

namespace kernelscope {

/// A few lines of code around the marked ones, as large as they fit.
class CodeExcerpt : public QWidget {
public:
    CodeExcerpt();

    /// Lines count from 1. Comments, blank lines, preprocessor lines and the TRACE macros are left out.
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
    /// The lines, broken into rows of at most this many columns where they have a space to break at. A row
    /// that continues a line has the number 0.
    [[nodiscard]] std::vector<Line> wrapped(qsizetype columns) const;

    std::vector<Line> lines_;
};

} // namespace kernelscope
