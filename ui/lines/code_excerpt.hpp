#pragma once

#include <QWidget>

#include <set>

namespace kernelscope {

/// A few lines of code around the marked ones, as large as they fit.
class CodeExcerpt : public QWidget {
public:
    CodeExcerpt();

    /// Lines count from 1. Comments, blank lines and the step-through's macros are left out.
    void showCode(const QString& text, const std::set<std::uint64_t>& marked);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Line {
        std::uint64_t number = 0;
        QString code;
        bool isMarked = false;
    };

    /// A row that continues a line has the number 0.
    [[nodiscard]] std::vector<Line> wrapped(qsizetype columns) const;

    std::vector<Line> lines_;
};

} // namespace kernelscope
