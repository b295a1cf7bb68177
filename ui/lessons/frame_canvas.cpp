#include "lessons/frame_canvas.hpp"

#include "base/arithmetic.hpp"
#include "lines/fitted_font.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <QPainter>

namespace kernelscope {
namespace {

/// The height of a round's line in the summary, in cells.
constexpr double roundHeight = 0.75;
/// With more rounds than this, the summary's lines would be too thin to read.
constexpr std::size_t mostRounds = 16;

// Heights, in cells.
constexpr double gapBelowArray = 0.2;
constexpr double gapAboveGroups = 0.3;
constexpr double workItemsHeight = 0.8; ///< A group's row of work-items, above its local memory.

/// The number of cells that a group needs for its work-items or its local memory, whichever is longer.
std::size_t widthOf(const Frame::Group& group) {
    return std::max({group.active.size(), group.local.now.values.size(), std::size_t{1}});
}

} // namespace

/// Where the parts of a frame go. `origin` and `cell` are in pixels, and the rest is in cells.
struct FrameCanvas::Layout {
    std::size_t columns = 0;
    std::size_t groupWidth = 1; ///< Of the widest group in any frame.
    double globalLines = 0;     ///< The height of the arrays in global memory.
    double groupLines = 0;      ///< The height of the groups, or of the summary's rounds.
    QPointF origin;
    QSizeF cell;

    /// `rounds` is 0 unless the layout is for the summary.
    Layout(const std::vector<Frame>& frames, std::size_t rounds, const QRectF& area, double fontHeight) {
        // First find the number of columns, then the height in lines, and from those the size of a cell.
        std::size_t groups = 0;
        for (const Frame& frame : frames) {
            groups = std::max(groups, frame.groups.size());
            for (const Frame::Group& group : frame.groups) {
                groupWidth = std::max(groupWidth, widthOf(group));
            }
        }
        for (const Frame::Array& array : frames.front().global) {
            columns = std::max(columns, array.now.values.size());
        }
        // There are at least 8 columns, and arrays of more than 32 elements wrap.
        columns = std::clamp<std::size_t>(std::max(columns, groupWidth), 8, 32);
        for (const Frame::Array& array : frames.front().global) {
            globalLines += linesOf(array.now.values.size()) + gapBelowArray;
        }
        // The labels on the left are longer in the summary, where they read like "16 in round 2".
        double labelWidth = 0;
        if (rounds > 0) {
            groupLines = real(rounds) * roundHeight;
            labelWidth = 7 * fontHeight;
        } else {
            groupLines = real(divideRoundingUp(groups, groupsInALine())) * linesOfGroup();
            labelWidth = 5.5 * fontHeight;
        }
        origin = area.topLeft() + QPointF(labelWidth, 0);
        // The half cell is room for `gapAboveGroups`. The limits keep the cells of a small frame from growing
        // huge.
        cell = {std::min((area.width() - labelWidth) / real(columns), 3.5 * fontHeight),
                std::min(area.height() / (globalLines + groupLines + 0.5), 2.8 * fontHeight)};
    }

    /// How many lines an array of `count` elements takes.
    [[nodiscard]] double linesOf(std::size_t count) const { return real(divideRoundingUp(count, columns)); }
    [[nodiscard]] std::size_t groupsInALine() const { return std::max<std::size_t>(columns / groupWidth, 1); }
    /// The height of one group: its local memory, and 1.1 for its row of work-items (0.8) and a gap (0.3).
    [[nodiscard]] double linesOfGroup() const { return linesOf(groupWidth) + 1.1; }

    /// The cell of element `index` of an array that starts at this column and line. Long arrays wrap.
    [[nodiscard]] QRectF placeOf(std::size_t index, double column, double line) const {
        const std::size_t row = index / columns;
        return {origin + QPointF((column + real(index % columns)) * cell.width(),
                                 (line + real(row)) * cell.height()),
                cell};
    }

    void drawLabel(QPainter& painter, const QString& text, double line, double height = 1) const {
        const QRectF place(4, origin.y() + (line * cell.height()), origin.x() - 10, height * cell.height());
        painter.drawText(
            place, Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip,
            painter.fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(place.width())));
    }
};

FrameCanvas::FrameCanvas() {
    setMinimumSize(240, 160);
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
}

void FrameCanvas::setFrames(std::vector<Frame> frames, const QString& hint) {
    frames_ = std::move(frames);
    hint_ = hint;
    showFrame(0);
}

void FrameCanvas::showFrame(std::size_t index) {
    index_ = index;
    rounds_.clear();
    update();
}

void FrameCanvas::showSummary() {
    if (frames_.empty()) {
        showFrame(0);
        return;
    }
    showFrame(frames_.size() - 1);
    for (const Frame& frame : frames_) {
        if (frame.isRound()) {
            std::vector<bool>& line = rounds_.emplace_back();
            for (const Frame::Group& group : frame.groups) {
                line.insert(line.end(), group.active.begin(), group.active.end());
            }
        }
    }
    // With too many rounds, fall back to the last frame without a summary.
    if (rounds_.size() > mostRounds) {
        rounds_.clear();
    }
}

void FrameCanvas::drawWorkItem(QPainter& painter, QPointF centre, double radius, bool isActive) const {
    if (isActive) {
        const QColor colour = toneColour(Tone::Good, palette());
        painter.setBrush(colour);
        painter.setPen(colour);
    } else {
        painter.setBrush(Qt::NoBrush);
        painter.setPen(palette().color(QPalette::Mid));
    }
    painter.drawEllipse(centre, radius, radius);
}

// `array.now` holds the name and the values in this frame, and `array.changed` says which of them differ from
// the previous frame.
void FrameCanvas::drawArray(QPainter& painter, const Layout& layout, const Frame::Array& array, double column,
                            double line, bool isLocal) const {
    for (std::size_t index = 0; index < array.now.values.size(); ++index) {
        const QRectF place = layout.placeOf(index, column, line).adjusted(1, 1, -1, -1);
        const auto& value = array.now.values[index];
        // An element that is still unwritten has no value.
        if (!value) {
            painter.setPen(QPen(palette().color(QPalette::Mid), 1, Qt::DotLine));
            painter.setBrush(Qt::NoBrush);
            painter.drawRect(place);
            continue;
        }
        QColor colour = lineColour(palette());
        if (array.changed[index]) {
            colour = seriesColour(1, palette());
        } else if (isLocal) {
            colour = seriesColour(0, palette());
        }
        painter.setPen(Qt::NoPen);
        painter.setBrush(colour);
        painter.drawRect(place);

        const QString text = QString::number(*value, 'g', 6);
        const double scale = scaleToFit(*this, text, place.width() - 2, place.height());
        QFont fitted = scaledFont(*this, scale);
        fitted.setBold(array.changed[index] && scale == 1); // Do not rely on colour alone.
        painter.setFont(fitted);
        painter.setPen(inkOn(colour));
        painter.drawText(place, Qt::AlignCenter | Qt::TextDontClip, text);
    }
    painter.setFont(font());
    painter.setPen(palette().color(QPalette::Text));
}

// Each group is a box with a dot for each work-item, and its local memory below the dots. As many groups as
// fit stand side by side.
void FrameCanvas::drawGroups(QPainter& painter, const Layout& layout, double firstLine) const {
    const std::vector<Frame::Group>& groups = frames_[index_].groups;
    for (std::size_t index = 0; index < groups.size(); ++index) {
        const Frame::Group& group = groups[index];
        const std::size_t row = index / layout.groupsInALine();
        const double column = real(index % layout.groupsInALine() * layout.groupWidth);
        const double line = firstLine + (real(row) * layout.linesOfGroup());
        if (column == 0) {
            layout.drawLabel(painter, "work-items", line, workItemsHeight);
            if (!group.local.now.values.empty()) {
                layout.drawLabel(painter, "local " + qt(group.local.now.name), line + workItemsHeight);
            }
        }
        drawArray(painter, layout, group.local, column, line + workItemsHeight, /*isLocal=*/true);
        const double radius = 0.28 * std::min(layout.cell.width(), layout.cell.height());
        for (std::size_t item = 0; item < std::min(group.active.size(), layout.columns); ++item) {
            // The row of work-items is 0.8 cells high, so its middle lies 0.1 above that of a whole cell.
            drawWorkItem(painter, layout.placeOf(item, column, line - 0.1).center(), radius,
                         group.active[item]);
        }
        painter.setBrush(Qt::NoBrush);
        painter.setPen(palette().color(QPalette::Text));
        // The group's box ends a quarter of a cell above the next row of groups.
        painter.drawRect(
            QRectF(layout.placeOf(0, column, line).topLeft(),
                   QSizeF(real(std::min(layout.groupWidth, layout.columns)) * layout.cell.width(),
                          (layout.linesOfGroup() - 0.25) * layout.cell.height())));
    }
}

void FrameCanvas::drawRounds(QPainter& painter, const Layout& layout, double firstLine) const {
    for (std::size_t round = 0; round < rounds_.size(); ++round) {
        const std::vector<bool>& active = rounds_[round];
        const double line = firstLine + (real(round) * roundHeight);
        painter.setPen(palette().color(QPalette::Text));
        layout.drawLabel(painter,
                         QString("%1 in round %2").arg(std::ranges::count(active, true)).arg(round + 1), line,
                         roundHeight);
        // The distance between work-items. They move closer if there are more of them than columns.
        const double pitch = layout.cell.width() * std::min(real(layout.columns) / real(active.size()), 1.0);
        const double radius = 0.28 * std::min(pitch, layout.cell.height());
        for (std::size_t item = 0; item < active.size(); ++item) {
            const QPointF offset((real(item) + 0.5) * pitch,
                                 (line + (roundHeight / 2)) * layout.cell.height());
            drawWorkItem(painter, layout.origin + offset, radius, active[item]);
        }
    }
}

void FrameCanvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF area = QRectF(rect()).adjusted(8, 6, -8, -4);
    if (index_ >= frames_.size()) {
        painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, hint_);
        return;
    }
    const Frame& frame = frames_[index_];
    const bool isSummary = !rounds_.empty();
    const double fontHeight = fontMetrics().height();
    const auto elided = [&](const QString& line) {
        return fontMetrics().elidedText(line, Qt::ElideRight, static_cast<int>(area.width()));
    };
    QString title = "The result, and the active work-items of each round";
    if (!isSummary) {
        title = QString("%1 of %2. %3").arg(index_ + 1).arg(frames_.size()).arg(qt(frame.title));
    }
    painter.drawText(area, elided(title));

    // Leave room for the title above and the legend below.
    const Layout layout(frames_, rounds_.size(), area.adjusted(0, 1.4 * fontHeight, 0, -1.2 * fontHeight),
                        fontHeight);
    double line = 0;
    for (const Frame::Array& array : frame.global) {
        layout.drawLabel(painter, qt(array.now.name), line);
        drawArray(painter, layout, array, /*column=*/0, line, /*isLocal=*/false);
        line += layout.linesOf(array.now.values.size()) + gapBelowArray;
    }
    if (isSummary) {
        drawRounds(painter, layout, line + gapAboveGroups);
        return;
    }
    drawGroups(painter, layout, line + gapAboveGroups);
    painter.setPen(toneColour(Tone::Neutral, palette()));
    painter.drawText(area, Qt::AlignBottom,
                     elided("Orange: changed. ● active. A box is a group; above is global memory."));
}

} // namespace kernelscope
