#include "lines/code_excerpt.hpp"

#include "base/arithmetic.hpp"
#include "style/theme.hpp"

#include <QFontDatabase>
#include <QPainter>
#include <QRegularExpression>

namespace kernelscope {

CodeExcerpt::CodeExcerpt() {
    setObjectName("codeExcerpt");
    setMinimumSize(160, 80);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
}

void CodeExcerpt::showCode(const QString& text, const std::set<std::uint64_t>& marked) {
    static const QRegularExpression aside(R"(^\s*($|//|#|TRACE))");
    static const QRegularExpression comment(R"(\s+//.*)");
    static const QRegularExpression code(R"(\S)");
    constexpr std::ptrdiff_t before = 4;
    constexpr std::ptrdiff_t after = 2;
    std::vector<Line> all;
    for (std::uint64_t number = 1; QString line : text.split('\n')) {
        if (!line.contains(aside) || (marked.contains(number) && line.contains(code))) {
            // Half the indentation leaves more room for large type.
            all.push_back(
                {number, line.remove(comment).mid(line.indexOf(code) / 2), marked.contains(number)});
        }
        ++number;
    }
    const auto first = std::ranges::find_if(all, &Line::isMarked);
    const auto end = std::find_if(all.rbegin(), all.rend(), std::mem_fn(&Line::isMarked)).base();
    lines_.clear();
    if (first != all.end()) {
        lines_.assign(first - std::min(before, first - all.begin()), end + std::min(after, all.end() - end));
        lines_.erase(lines_.begin(), std::ranges::find_if(lines_, [](const Line& line) {
                         return line.isMarked || line.code.trimmed() != "}";
                     }));
        const auto indentOf = [](const Line& line) { return line.code.indexOf(code); };
        const qsizetype indent = indentOf(std::ranges::min(lines_, {}, indentOf));
        std::ranges::for_each(lines_, [&](Line& line) { line.code.remove(0, indent); });
        setAccessibleName(first->code.trimmed());
    }
    update();
}

std::vector<CodeExcerpt::Line> CodeExcerpt::wrapped(qsizetype columns) const {
    std::vector<Line> rows;
    for (const Line& line : lines_) {
        const QString indent(line.code.size() - line.code.trimmed().size() + 4, ' ');
        rows.push_back(line);
        while (rows.back().code.size() > columns) {
            const qsizetype cut = rows.back().code.lastIndexOf(' ', columns);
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
    constexpr double lineHeight = 1.3;
    constexpr double characterWidth = 0.61;
    int size = std::max(fontInfo().pixelSize(), smallestSize);
    const auto rowsAtSize = [&] {
        return wrapped(static_cast<qsizetype>(width() / (characterWidth * size)) - 5);
    };
    while (size > smallestSize && real(rowsAtSize().size()) * lineHeight * size > height()) {
        --size;
    }
    const std::vector<Line> rows = rowsAtSize();
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPixelSize(size);
    const int margin = QFontMetrics(fixed).horizontalAdvance("000 ");

    QPainter painter(this);
    painter.setFont(fixed);
    const double pitch = lineHeight * size;
    double top = std::max((height() - (pitch * real(rows.size()))) / 2, 0.0);
    for (const Line& line : rows) {
        const QRectF row(0, top, width(), pitch);
        if (line.isMarked) {
            painter.fillRect(row, tinted(palette().color(QPalette::Base), seriesColour(1, palette()), 0.25F));
        }
        painter.setPen(toneColour(Tone::Neutral, palette()));
        painter.drawText(row, Qt::AlignVCenter,
                         line.number > 0 ? QString::number(line.number).rightJustified(3) : "");
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(row.adjusted(margin, 0, 0, 0), Qt::AlignVCenter, line.code);
        top += pitch;
    }
}

} // namespace kernelscope
