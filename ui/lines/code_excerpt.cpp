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
    constexpr std::ptrdiff_t before = 3;
    constexpr std::ptrdiff_t after = 2;
    std::vector<Line> all;
    for (std::uint64_t number = 1; QString line : text.split('\n')) {
        if (!line.contains(aside)) {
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
        const auto indentOf = [](const Line& line) { return line.code.indexOf(code); };
        const qsizetype indent = indentOf(std::ranges::min(lines_, {}, indentOf));
        std::ranges::for_each(lines_, [&](Line& line) { line.code.remove(0, indent); });
        setAccessibleName(first->code.trimmed());
    }
    update();
}

void CodeExcerpt::paintEvent(QPaintEvent* /*event*/) {
    // A long line is cut off unless it is marked.
    constexpr qsizetype usualColumns = 50;
    qsizetype columns = 30;
    for (const Line& line : lines_) {
        columns =
            std::max(columns, line.isMarked ? line.code.size() : std::min(line.code.size(), usualColumns));
    }
    const double fitting = std::min(height() / (1.3 * (real(lines_.size()) + 0.5)),
                                    width() / (0.61 * static_cast<double>(columns + 5)));
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPixelSize(static_cast<int>(std::max(std::min(fitting, 1.2 * fontInfo().pixelSize()), 9.0)));
    const QFontMetrics metrics(fixed);
    const double pitch = 1.3 * fixed.pixelSize();
    const int margin = metrics.horizontalAdvance("000 ");

    QPainter painter(this);
    painter.setFont(fixed);
    double top = std::max((height() - (pitch * real(lines_.size()))) / 2, 0.0);
    for (const Line& line : lines_) {
        const QRectF row(0, top, width(), pitch);
        if (line.isMarked) {
            painter.fillRect(row, tinted(palette().color(QPalette::Base), seriesColour(1, palette()), 0.25F));
        }
        painter.setPen(toneColour(Tone::Neutral, palette()));
        painter.drawText(row, Qt::AlignVCenter, QString::number(line.number).rightJustified(3));
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(row.adjusted(margin, 0, 0, 0), Qt::AlignVCenter,
                         metrics.elidedText(line.code, Qt::ElideRight, width() - margin));
        top += pitch;
    }
}

} // namespace kernelscope
