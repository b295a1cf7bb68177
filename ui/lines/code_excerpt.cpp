#include "lines/code_excerpt.hpp"

#include "base/arithmetic.hpp"
#include "style/theme.hpp"

#include <QFontDatabase>
#include <QPainter>
#include <QRegularExpression>

namespace kernelscope {
namespace {

/// The number of spaces before the line's code, or -1 if the line is blank.
qsizetype indentOf(const QString& line) {
    static const QRegularExpression notSpace(R"(\S)");
    return line.indexOf(notSpace);
}

} // namespace

CodeExcerpt::CodeExcerpt() {
    setObjectName("codeExcerpt");
    setMinimumSize(160, 80);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
}

std::vector<CodeExcerpt::Line> CodeExcerpt::codeLinesOf(const QString& text,
                                                        const std::set<std::uint64_t>& marked) {
    static const QRegularExpression notCode(R"(^\s*($|//|#|TRACE))");
    static const QRegularExpression trailingComment(R"(\s+//.*)");
    std::vector<Line> lines;
    std::uint64_t number = 0;
    for (QString line : text.split('\n')) {
        ++number;
        const bool isMarked = marked.contains(number);
        const bool isBlank = indentOf(line) < 0;
        if (isBlank || (line.contains(notCode) && !isMarked)) {
            continue;
        }
        line.remove(trailingComment);
        // Half the indentation leaves more room for large type.
        lines.push_back({number, line.mid(indentOf(line) / 2), isMarked});
    }
    return lines;
}

void CodeExcerpt::showCode(const QString& text, const std::set<std::uint64_t>& marked) {
    constexpr std::ptrdiff_t linesBefore = 4;
    constexpr std::ptrdiff_t linesAfter = 2;
    lines_.clear();
    update();
    // Take the lines from the first marked one to the last, with a few before and after them.
    const std::vector<Line> all = codeLinesOf(text, marked);
    const auto firstMarked = std::ranges::find_if(all, &Line::isMarked);
    if (firstMarked == all.end()) {
        return;
    }
    const auto pastLastMarked = std::find_if(all.rbegin(), all.rend(), std::mem_fn(&Line::isMarked)).base();
    auto first = firstMarked - std::min(linesBefore, firstMarked - all.begin());
    const auto end = pastLastMarked + std::min(linesAfter, all.end() - pastLastMarked);
    // Do not start with the closing braces of earlier code.
    while (!first->isMarked && first->code.trimmed() == "}") {
        ++first;
    }
    lines_.assign(first, end);

    // Remove the indentation that all these lines have in common.
    qsizetype commonIndent = indentOf(lines_.front().code);
    for (const Line& line : lines_) {
        commonIndent = std::min(commonIndent, indentOf(line.code));
    }
    for (Line& line : lines_) {
        line.code.remove(0, commonIndent);
    }
    setAccessibleName(firstMarked->code.trimmed());
}

std::vector<CodeExcerpt::Line> CodeExcerpt::wrapped(qsizetype columns) const {
    std::vector<Line> rows;
    for (const Line& line : lines_) {
        // A continuing row is indented by four more spaces than its line.
        const QString indent(line.code.size() - line.code.trimmed().size() + 4, ' ');
        rows.push_back(line);
        while (rows.back().code.size() > columns) {
            const qsizetype cut = rows.back().code.lastIndexOf(' ', columns);
            // A break within the indentation would not make the rest any shorter.
            if (cut <= indent.size()) {
                break;
            }
            const QString rest = indent + rows.back().code.mid(cut + 1);
            rows.back().code.truncate(cut);
            rows.push_back({0, rest, line.isMarked});
        }
    }
    return rows;
}

void CodeExcerpt::paintEvent(QPaintEvent* /*event*/) {
    constexpr int smallestSize = 9;
    // Both are multiples of the font size.
    constexpr double lineHeight = 1.3;
    constexpr double characterWidth = 0.61;
    constexpr qsizetype columnsForLineNumber = 5;
    // Start at the widget's font size, and shrink the font until all rows fit.
    int size = std::max(fontInfo().pixelSize(), smallestSize);
    const auto rowsAtSize = [&] {
        return wrapped(static_cast<qsizetype>(width() / (characterWidth * size)) - columnsForLineNumber);
    };
    while (size > smallestSize && real(rowsAtSize().size()) * lineHeight * size > height()) {
        --size;
    }
    const std::vector<Line> rows = rowsAtSize();
    QFont fixedFont = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixedFont.setPixelSize(size);
    const int lineNumberWidth = QFontMetrics(fixedFont).horizontalAdvance("000 ");

    QPainter painter(this);
    painter.setFont(fixedFont);
    const double rowHeight = lineHeight * size;
    // The rows are centred vertically. If they do not fit, they start at the top.
    double top = std::max((height() - (rowHeight * real(rows.size()))) / 2, 0.0);
    for (const Line& line : rows) {
        const QRectF row(0, top, width(), rowHeight);
        if (line.isMarked) {
            painter.fillRect(row, tinted(palette().color(QPalette::Base), seriesColour(1, palette()), 0.25F));
        }
        if (line.number > 0) {
            painter.setPen(toneColour(Tone::Neutral, palette()));
            painter.drawText(row, Qt::AlignVCenter, QString::number(line.number).rightJustified(3));
        }
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(row.adjusted(lineNumberWidth, 0, 0, 0), Qt::AlignVCenter, line.code);
        top += rowHeight;
    }
}

} // namespace kernelscope
