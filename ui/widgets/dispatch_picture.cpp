#include "widgets/dispatch_picture.hpp"

#include "base/arithmetic.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "style/words.hpp"

#include <QMouseEvent>
#include <QPainter>

namespace kernelscope {
namespace {

/// The least side of a work-item's cell, in pixels. In a wave's row, a cell may be half as wide.
constexpr double smallestCell = 7;

/// How many of `count` cells of `cellLength` pixels fit into `length`. The result is at least 1.
std::uint64_t cellsThatFit(double length, double cellLength, std::uint64_t count) {
    return std::clamp<std::uint64_t>(static_cast<std::uint64_t>(std::max(length / cellLength, 1.0)), 1,
                                     count);
}

/// The first index of the page that holds `chosen`.
std::uint64_t pageStart(std::uint64_t chosen, std::uint64_t pageSize) {
    return chosen / pageSize * pageSize;
}

/// Moves `index` to the start of the next or the previous page of `count` items. Returns true if it wrapped
/// around.
bool turnPage(std::uint64_t& index, std::uint64_t pageSize, std::uint64_t count, bool isForward) {
    const std::uint64_t pages = divideRoundingUp(count, pageSize);
    const std::uint64_t page = index / pageSize;
    if (isForward) {
        const std::uint64_t next = (page + 1) % pages;
        index = next * pageSize;
        return next == 0;
    }
    const std::uint64_t previous = (page + pages - 1) % pages;
    index = previous * pageSize;
    return previous == pages - 1;
}

/// `is3d` is true for any launch of more than one dimension.
QString idText(const Extent& id, bool is3d) {
    if (is3d) {
        return QString("(%1, %2, %3)").arg(id.x).arg(id.y).arg(id.z);
    }
    return QString::number(id.x);
}

QString shapeText(const Extent& extent) {
    return qt(formatExtent(extent)).replace('x', " × ");
}

/// Shrinks a cell a little, so that a gap separates it from its neighbours.
QRectF withGap(const QRectF& place) {
    const double gap = std::min(place.width(), place.height()) > 10 ? 1 : 0.5;
    return place.adjusted(gap, gap, -gap, -gap);
}

void drawIfItFits(QPainter& painter, const QRectF& place, const QString& text, const QColor& background) {
    if (painter.fontMetrics().horizontalAdvance(text) + 2 <= place.width() &&
        painter.fontMetrics().ascent() <= place.height()) {
        painter.setPen(inkOn(background));
        painter.drawText(place, Qt::AlignCenter | Qt::TextDontClip, text);
    }
}

} // namespace

DispatchPicture::DispatchPicture() {
    setMouseTracking(true);
    setMinimumSize(240, 200);
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
}

void DispatchPicture::setDispatch(const std::optional<Dispatch>& dispatch, const QString& hint) {
    // An Extent may have 0 for an unused Y or Z. normalised() makes that 1, so the drawing can divide by it.
    std::optional<Dispatch> normalised;
    if (dispatch) {
        normalised = Dispatch{dispatch->grid.normalised(), dispatch->group.normalised(), dispatch->wave};
    }
    if (normalised != dispatch_) {
        dispatch_ = normalised;
        chosen_ = {0, 0, 0};
        localZ_ = 0;
    }
    hint_ = hint;
    update();
}

QRectF DispatchPicture::drawCaption(QPainter& painter, const QRectF& area, const QString& text) const {
    QRectF used;
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(area, Qt::TextWordWrap, text, &used);
    return area.adjusted(0, used.height() + 3, 0, -6);
}

// The grid's work-groups take the top of the widget, and a footer the last line. Between them is the chosen
// work-group: its shape at the left if it has more than one dimension, and its waves.
void DispatchPicture::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    cells_.clear();
    QRectF area = QRectF(rect()).adjusted(8, 6, -8, -6);
    if (!dispatch_) {
        painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, hint_);
        return;
    }
    const Dispatch dispatch = *dispatch_;
    const QRectF footer(area.left(), area.bottom() - fontMetrics().height(), area.width(),
                        fontMetrics().height());
    area.setBottom(footer.top());
    // The share of the height that the grid gets. is3d() is true for a 2D launch too.
    const double gridShare = dispatch.is3d() ? 0.42 : 0.36;
    gridArea_ = QRectF(area.topLeft(), QSizeF(area.width(), area.height() * gridShare));
    drawGroups(painter, gridArea_);
    area.setTop(gridArea_.bottom());
    // Only a work-group of two or three dimensions has a shape that its waves do not show.
    if (dispatch.group.volume() != dispatch.group.x) {
        const double shapeWidth = area.width() * 0.42;
        constexpr double gapAfterShape = 12;
        drawGroupShape(painter, QRectF(area.topLeft(), QSizeF(shapeWidth - gapAfterShape, area.height())));
        area.setLeft(area.left() + shapeWidth);
    }
    drawWaves(painter, area);
    drawHover(painter, footer);
}

void DispatchPicture::drawHover(QPainter& painter, const QRectF& footer) const {
    const Cell* hovered = nullptr;
    if (pointer_) {
        hovered = cellAt(*pointer_);
    }
    QString text;
    if (hovered != nullptr) {
        // A work-item may be drawn twice: in the group's shape, and in its wave.
        painter.setPen(QPen(palette().text(), 2));
        painter.setBrush(Qt::NoBrush);
        for (const Cell& cell : cells_) {
            if (cell.id == hovered->id && cell.lane == hovered->lane) {
                painter.drawRect(cell.place);
            }
        }
        painter.setPen(palette().color(QPalette::Text));
        text = describe(*hovered);
    } else {
        painter.setPen(toneColour(Tone::Neutral, palette()));
        text = (hint_ + " In CUDA: " + cudaLaunch(dispatch_.value_or(Dispatch())) +
                ". Hover for ids, click a group, scroll for more.")
                   .trimmed();
    }
    painter.drawText(footer,
                     fontMetrics().elidedText(text, Qt::ElideRight, static_cast<int>(footer.width())));
}

void DispatchPicture::drawGroups(QPainter& painter, const QRectF& area) {
    const Dispatch dispatch = dispatch_.value_or(Dispatch());
    const Extent groups = dispatch.groups();
    // The work-items that are left over after the last whole group.
    const std::uint64_t dropped =
        dispatch.grid.volume() - saturatingProduct(groups.volume(), dispatch.group.volume());
    QString caption =
        QString("A grid of %1 work-items is %2 %3")
            .arg(shapeText(dispatch.grid), shapeText(groups), groups.volume() == 1 ? "group" : "groups");
    if (groups.z > 1) {
        caption += QString(". Slice z = %1").arg(chosen_.z);
    }
    if (dropped > 0) {
        caption += QString(". The other %1 are not launched").arg(dropped);
    }
    const QRectF cellArea = drawCaption(painter, area, caption);

    // Find how many work-groups fit on a page. A 1D grid wraps into rows, and a 2D grid keeps its shape.
    const bool isSingleRow = groups.y == 1;
    const double leastSide = 1.4 * fontMetrics().height();
    std::uint64_t columns = 0;
    std::uint64_t rows = 0;
    if (isSingleRow) {
        columns = cellsThatFit(cellArea.width(), 1.8 * leastSide, groups.x);
        rows = cellsThatFit(cellArea.height(), leastSide, divideRoundingUp(groups.x, columns));
        pageSize_ = Extent{columns * rows, 1};
    } else {
        columns = cellsThatFit(cellArea.width(), leastSide, groups.x);
        rows = cellsThatFit(cellArea.height(), leastSide, groups.y);
        pageSize_ = Extent{columns, rows};
    }
    // Draw the page's cells. They fill the area, up to a largest size, and those past the grid's end are left
    // out.
    const QSizeF size(std::min(cellArea.width() / real(columns), 4 * leastSide),
                      std::min(cellArea.height() / real(rows), 2 * leastSide));
    for (std::uint64_t index = 0; index < columns * rows; ++index) {
        const std::uint64_t column = index % columns;
        const std::uint64_t row = index / columns;
        Extent id{pageStart(chosen_.x, pageSize_.x), 0, chosen_.z};
        QString label;
        if (isSingleRow) {
            id.x += index;
            label = QString::number(id.x);
        } else {
            id.x += column;
            id.y = pageStart(chosen_.y, rows) + row;
            label = QString("%1,%2").arg(id.x).arg(id.y);
        }
        if (id.x >= groups.x || id.y >= groups.y) {
            continue;
        }
        const QRectF place(
            cellArea.topLeft() + QPointF(real(column) * size.width(), real(row) * size.height()), size);
        QColor colour = palette().color(QPalette::Window).darker(112);
        if (id == chosen_) {
            colour = seriesColour(1, palette());
        }
        painter.fillRect(withGap(place), colour);
        drawIfItFits(painter, place, label, colour);
        cells_.push_back({place, id, std::nullopt});
    }
}

void DispatchPicture::drawLane(QPainter& painter, const QRectF& place, std::uint64_t lane) {
    const Dispatch dispatch = dispatch_.value_or(Dispatch());
    const Extent& group = dispatch.group;
    if (lane >= group.volume()) {
        painter.fillRect(withGap(place), QBrush(toneColour(Tone::Neutral, palette()), Qt::BDiagPattern));
    } else {
        // Indices for seriesColour(). Colour 1 is left out, since it marks the chosen work-group.
        constexpr std::array<std::size_t, 4> waveColours{0, 2, 5, 3};
        const QColor colour =
            seriesColour(waveColours.at(lane / dispatch.wave % waveColours.size()), palette());
        painter.fillRect(withGap(place), colour);
        drawIfItFits(painter, place, QString::number(lane), colour);
    }
    const Extent localId{lane % group.x, lane / group.x % group.y, lane / group.x / group.y};
    cells_.push_back({place, localId, lane});
}

void DispatchPicture::drawGroupShape(QPainter& painter, const QRectF& area) {
    const Extent group = dispatch_.value_or(Dispatch()).group;
    QString caption = QString("Its %1 work-items").arg(shapeText(group));
    if (group.z > 1) {
        caption += QString(", slice z = %1").arg(localZ_);
    }
    const QRectF cellArea = drawCaption(painter, area, caption);
    const std::uint64_t columns = cellsThatFit(cellArea.width(), smallestCell, group.x);
    const std::uint64_t rows = cellsThatFit(cellArea.height(), smallestCell, group.y);
    const double side = std::min(
        {cellArea.width() / real(columns), cellArea.height() / real(rows), 2.2 * fontMetrics().height()});
    for (std::uint64_t y = 0; y < rows; ++y) {
        for (std::uint64_t x = 0; x < columns; ++x) {
            const std::uint64_t linearId = x + (group.x * (y + (group.y * localZ_)));
            drawLane(painter,
                     {cellArea.left() + (real(x) * side), cellArea.top() + (real(y) * side), side, side},
                     linearId);
        }
    }
}

void DispatchPicture::drawWaves(QPainter& painter, const QRectF& area) {
    const Dispatch dispatch = dispatch_.value_or(Dispatch());
    const std::uint64_t waves = divideRoundingUp(dispatch.group.volume(), dispatch.wave);
    const std::uint64_t idle = (waves * dispatch.wave) - dispatch.group.volume();
    // Whether there are more waves than fit below the caption. The caption's text depends on the answer, so
    // its height is estimated as 2.6 lines.
    const bool omitsWaves = real(waves) * smallestCell > area.height() - (2.6 * fontMetrics().height());
    QString caption = QString("Group %1 runs as %2 of %3")
                          .arg(idText(chosen_, dispatch.is3d()), qt(counted(waves, "wave")),
                               qt(counted(dispatch.wave, "lane")));
    if (idle > 0) {
        caption += QString(", with %1 idle").arg(idle);
    }
    if (omitsWaves) {
        caption += ". Here are the first ones and the last";
    }
    const QRectF cellArea = drawCaption(painter, area, caption);
    const std::uint64_t columns = cellsThatFit(cellArea.width(), smallestCell / 2, dispatch.wave);
    const std::uint64_t rows = cellsThatFit(cellArea.height(), smallestCell, waves);
    const QSizeF size(std::min(cellArea.width() / real(columns), 4.0 * fontMetrics().height()),
                      std::min(cellArea.height() / real(rows), 2.0 * fontMetrics().height()));
    for (std::uint64_t row = 0; row < rows; ++row) {
        // The bottom row always shows the last wave, because any idle lanes are in it.
        std::uint64_t wave = row;
        if (row + 1 == rows) {
            wave = waves - 1;
        }
        for (std::uint64_t column = 0; column < columns; ++column) {
            drawLane(
                painter,
                {cellArea.topLeft() + QPointF(real(column) * size.width(), real(row) * size.height()), size},
                (wave * dispatch.wave) + column);
        }
    }
}

QString DispatchPicture::describe(const Cell& cell) const {
    const Dispatch dispatch = dispatch_.value_or(Dispatch());
    const auto globalId = [&](const Extent& group, const Extent& local) {
        return idText({(group.x * dispatch.group.x) + local.x, (group.y * dispatch.group.y) + local.y,
                       (group.z * dispatch.group.z) + local.z},
                      dispatch.is3d());
    };
    if (!cell.lane) {
        return QString("Group %1: its global ids start at %2")
            .arg(idText(cell.id, dispatch.is3d()), globalId(cell.id, {0, 0, 0}));
    }
    const QString lane =
        QString("Wave %1, lane %2: ").arg(*cell.lane / dispatch.wave).arg(*cell.lane % dispatch.wave);
    if (*cell.lane >= dispatch.group.volume()) {
        return lane + "idle";
    }
    return lane + QString("local id %1, global id %2")
                      .arg(idText(cell.id, dispatch.is3d()), globalId(chosen_, cell.id));
}

const DispatchPicture::Cell* DispatchPicture::cellAt(QPointF position) const {
    for (const Cell& cell : cells_) {
        if (cell.place.contains(position)) {
            return &cell;
        }
    }
    return nullptr;
}

void DispatchPicture::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = event->position();
    update();
}

void DispatchPicture::mousePressEvent(QMouseEvent* event) {
    if (const Cell* cell = cellAt(event->position()); cell != nullptr && !cell->lane) {
        chosen_ = cell->id;
        update();
    }
}

// Over the grid, the wheel pages through the work-groups along X, then Y, then Z. Below the grid, it steps
// through the Z slices of the chosen work-group.
void DispatchPicture::wheelEvent(QWheelEvent* event) {
    const Dispatch dispatch = dispatch_.value_or(Dispatch());
    const bool isForward = event->angleDelta().y() < 0;
    const Extent groups = dispatch.groups();
    if (gridArea_.contains(event->position())) {
        bool hasWrapped = turnPage(chosen_.x, pageSize_.x, groups.x, isForward);
        if (hasWrapped) {
            hasWrapped = turnPage(chosen_.y, pageSize_.y, groups.y, isForward);
        }
        if (hasWrapped) {
            turnPage(chosen_.z, /*pageSize=*/1, groups.z, isForward);
        }
    } else {
        turnPage(localZ_, /*pageSize=*/1, dispatch.group.z, isForward);
    }
    update();
}

} // namespace kernelscope

#include "moc_dispatch_picture.cpp"
