#include "lines/request_picture.hpp"

#include "lines/arrow.hpp"
#include "style/plain_text.hpp"
#include "style/sizes.hpp"
#include "style/theme.hpp"

#include <bit>

namespace kernelscope {

RequestPicture::RequestPicture() {
    setObjectName("requestPicture");
    setMinimumSize(240, 130);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
}

void RequestPicture::showNothing() {
    diagram_.reset();
    masks_.clear();
    summary_.clear();
    legend_.clear();
    update();
}

void RequestPicture::showRequest(const AccessCost& access, std::uint64_t wave) {
    showNothing();
    const RequestDiagram& diagram = diagram_.emplace(diagramOf(access, wave));
    lanesPerWave_ = wave;
    summary_ = qt(diagram.summary);
    // The diagram says in words what a used and a wasted cell mean for its kind of memory.
    legend_ = {{Fill::Used, qt(diagram.usedIs)}, {Fill::Wasted, qt(diagram.wastedIs)}};
    setAccessibleName(summary_);
}

void RequestPicture::showLanes(const LineCost& line, std::uint64_t wave) {
    showNothing();
    masks_ = line.exampleMasks;
    lanesPerWave_ = wave;
    std::uint64_t lanes = 0;
    std::uint64_t waves = 0;
    for (const std::uint64_t mask : masks_) {
        lanes += static_cast<std::uint64_t>(std::popcount(mask));
        if (mask != 0) {
            ++waves;
        }
    }
    // The number of waves that would be saved if the working lanes were packed together.
    const std::uint64_t needless = needlessWaves(masks_, wave);
    summary_ = qt(counted(lanes, "work-item")) + " in " + qt(counted(waves, "wave"));
    if (needless > 0) {
        summary_ += QString(" where %1 would do").arg(waves - needless);
    } else {
        summary_ += ", the fewest possible";
    }
    legend_ = {{Fill::Used, "works"}, {Fill::Wasted, "is dragged along"}, {Fill::Empty, "rests"}};
    setAccessibleName(summary_);
}

void RequestPicture::drawCell(QPainter& painter, const QRectF& place, Fill fill) const {
    // Cells are set apart by a gap, which is thinner if they are under 5 pixels wide or high.
    const double gap = std::min(place.width(), place.height()) >= 5 ? 0.75 : 0.3;
    const QRectF inner = place.adjusted(gap, gap, -gap, -gap);
    const QColor wasteColour = toneColour(Tone::Bad, palette());
    if (fill == Fill::Wasted) {
        painter.fillRect(inner, tinted(palette().color(QPalette::Base), wasteColour, 0.3F));
        painter.fillRect(inner, QBrush(wasteColour, Qt::BDiagPattern));
    } else if (fill == Fill::Used) {
        painter.fillRect(inner, accentColour(palette()));
    } else {
        painter.fillRect(inner, tinted(palette().color(QPalette::Base), lineColour(palette()), 0.6F));
    }
}

void RequestPicture::drawLabel(QPainter& painter, const QRectF& area, double top, const QString& text) const {
    painter.setPen(toneColour(Tone::Neutral, palette()));
    painter.drawText(QRectF(0, top, area.left() - space::normal, fontMetrics().height()),
                     Qt::AlignRight | Qt::AlignVCenter, text);
}

// From top to bottom: a dot for each lane, arrows, and the columns of memory that the lanes touch.
// In global memory a column is a sector, with a cell for each word. In local memory it is a bank, with a cell
// for each pass. For colliding atomics it is an address, with a cell for each lane that queues there.
void RequestPicture::drawRequest(QPainter& painter, const QRectF& area, const RequestDiagram& diagram) const {
    // The width is divided into at least `bankCount` columns, as many as local memory has banks. So all
    // requests that fit have the same scale, and one that wastes more looks wider. A column that `followsGap`
    // does not adjoin the previous one in memory, and is drawn a little apart from it.
    constexpr double gapInColumns = 0.35;
    const auto gaps =
        static_cast<double>(std::ranges::count_if(diagram.columns, &RequestDiagram::Column::followsGap));
    const double widthInColumns = real(diagram.columns.size()) + (gapInColumns * gaps);
    const double columnWidth = area.width() / std::max(widthInColumns, real(bankCount));
    // The dots take one row, and the arrows a band below it. `top` is where the columns begin.
    const double laneWidth = area.width() / real(lanesPerWave_);
    const double laneHeight = std::min(laneWidth, real(static_cast<std::uint64_t>(fontMetrics().height())));
    const double arrowHeight = std::clamp(0.3 * area.height(), 16.0, 4.0 * fontMetrics().height());
    const double top = area.top() + laneHeight + arrowHeight;
    std::size_t mostCellsInColumn = 1;
    for (const RequestDiagram::Column& column : diagram.columns) {
        mostCellsInColumn = std::max(mostCellsInColumn, column.cells.size());
    }
    // All cells get the same height if that is large enough. Otherwise the top row keeps a legible height,
    // and the rows below it divide the rest.
    const double evenHeight =
        std::min((area.bottom() - top) / real(mostCellsInColumn), std::max(columnWidth, laneHeight));
    const double topHeight = std::max(evenHeight, 0.6 * laneHeight);
    const double cellHeight =
        std::min((area.bottom() - top - topHeight) / real(std::max<std::size_t>(mostCellsInColumn - 1, 1)),
                 evenHeight);

    // Draw the columns, centred in the area. The middle of each is noted as the target of the arrows.
    std::vector<double> columnCentres;
    double left = area.center().x() - (widthInColumns * columnWidth / 2);
    for (const RequestDiagram::Column& column : diagram.columns) {
        if (column.followsGap) {
            left += gapInColumns * columnWidth;
        }
        columnCentres.push_back(left + (columnWidth / 2));
        if (column.cells.empty()) {
            drawCell(painter, {left, top, columnWidth, topHeight}, Fill::Empty);
        }
        for (std::size_t row = 0; row < column.cells.size(); ++row) {
            const Fill fill = column.cells[row] == RequestDiagram::Cell::Used ? Fill::Used : Fill::Wasted;
            if (row == 0) {
                drawCell(painter, {left, top, columnWidth, topHeight}, fill);
            } else {
                drawCell(painter,
                         {left, top + topHeight + (real(row - 1) * cellHeight), columnWidth, cellHeight},
                         fill);
            }
        }
        left += columnWidth;
    }
    // A lane that takes part in the request is a filled dot, with an arrow to its column. Any other is a
    // hollow dot.
    for (std::size_t lane = 0; lane < diagram.columnOfLane.size(); ++lane) {
        const QPointF centre(area.left() + ((real(lane) + 0.5) * laneWidth), area.top() + (laneHeight / 2));
        const auto& column = diagram.columnOfLane[lane];
        if (column) {
            painter.setPen(QPen(toneColour(Tone::Neutral, palette()), std::max(laneWidth / 22, 0.7)));
            drawArrow(painter, {centre, QPointF(columnCentres[*column], top - 1)});
            painter.setPen(accentColour(palette()));
            painter.setBrush(accentColour(palette()));
        } else {
            painter.setPen(palette().color(QPalette::Mid));
            painter.setBrush(Qt::NoBrush);
        }
        painter.drawEllipse(centre, 0.36 * laneHeight, 0.36 * laneHeight);
    }
    drawLabel(painter, area, area.top() + ((laneHeight - fontMetrics().height()) / 2), "lanes");
    drawLabel(painter, area, top + ((topHeight - fontMetrics().height()) / 2), qt(diagram.columnsAre));
}

RequestPicture::Fill RequestPicture::fillOfLane(std::uint64_t mask, std::uint64_t lane) {
    if (mask == 0) {
        return Fill::Empty; // The whole wave skips the line, which costs nothing.
    }
    if (((mask >> lane) & 1U) != 0) {
        return Fill::Used;
    }
    return Fill::Wasted;
}

void RequestPicture::drawLanes(QPainter& painter, const QRectF& area) const {
    const double columnWidth = area.width() / real(lanesPerWave_);
    const double height = std::min(area.height() / real(masks_.size()), 1.2 * fontMetrics().height());
    for (std::size_t wave = 0; wave < masks_.size(); ++wave) {
        const double top = area.top() + (real(wave) * height);
        for (std::uint64_t lane = 0; lane < lanesPerWave_; ++lane) {
            drawCell(painter, {area.left() + (real(lane) * columnWidth), top, columnWidth, height},
                     fillOfLane(masks_[wave], lane));
        }
        // If the rows are too low for a label each, label the first, and the last if it is far enough away.
        const bool isDistantLast = wave + 1 == masks_.size() && wave > 2;
        if (height >= fontMetrics().ascent() || wave == 0 || isDistantLast) {
            drawLabel(painter, area, top + ((height - fontMetrics().height()) / 2),
                      QString("wave %1").arg(wave));
        }
    }
}

// One line along the bottom of `area`, with a sample cell and its meaning for each entry.
void RequestPicture::drawLegend(QPainter& painter, const QRectF& area) const {
    const double lineHeight = fontMetrics().height();
    double left = area.left();
    painter.setPen(toneColour(Tone::Neutral, palette()));
    for (const auto& [fill, text] : legend_) {
        drawCell(painter, {left, area.bottom() - (0.9 * lineHeight), 0.8 * lineHeight, 0.8 * lineHeight},
                 fill);
        painter.drawText(
            QRectF(left + (1.1 * lineHeight), area.bottom() - lineHeight, area.width(), lineHeight),
            Qt::AlignVCenter, text);
        left += (2 * lineHeight) + fontMetrics().horizontalAdvance(text);
    }
}

// From top to bottom: the summary in bold, the picture with its labels on the left, and the legend.
void RequestPicture::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const QRectF whole = QRectF(rect()).adjusted(space::tight, space::tight, -space::tight, -space::tight);
    const double lineHeight = fontMetrics().height();
    QFont bold = font();
    bold.setBold(true);
    painter.setFont(bold);
    painter.drawText(
        whole, QFontMetrics(bold).elidedText(summary_, Qt::ElideRight, static_cast<int>(whole.width())));
    painter.setFont(font());

    QString widestLabel = "wave 00";
    if (diagram_) {
        widestLabel = qt(diagram_->columnsAre);
    }
    const int labelWidth = std::max(fontMetrics().horizontalAdvance(widestLabel) + space::normal,
                                    fontMetrics().horizontalAdvance("sectors  "));
    const QRectF area = whole.adjusted(labelWidth, 1.4 * lineHeight, 0, -1.3 * lineHeight);
    if (diagram_) {
        drawRequest(painter, area, *diagram_);
    } else if (!masks_.empty()) {
        drawLanes(painter, area);
    }
    drawLegend(painter, whole);
}

} // namespace kernelscope
