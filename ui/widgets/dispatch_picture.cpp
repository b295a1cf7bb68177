#include "widgets/dispatch_picture.hpp"

#include "base/arithmetic.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "style/words.hpp"

#include <QMouseEvent>
#include <QPainter>

namespace kernelscope {
namespace {

constexpr double smallestCell = 7;

std::uint64_t fitting(double room, double each, std::uint64_t count) {
    return std::clamp<std::uint64_t>(static_cast<std::uint64_t>(std::max(room / each, 1.0)), 1, count);
}

std::uint64_t pageStart(std::uint64_t chosen, std::uint64_t shown) {
    return chosen / shown * shown;
}

QString idText(const Extent& id, bool is3d) {
    return is3d ? QString("(%1, %2, %3)").arg(id.x).arg(id.y).arg(id.z) : QString::number(id.x);
}

QString shapeText(const Extent& extent) {
    return qt(formatExtent(extent)).replace('x', " × ");
}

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
    const auto whole = dispatch ? std::optional(Dispatch{dispatch->grid.normalised(),
                                                         dispatch->group.normalised(), dispatch->wave})
                                : std::nullopt;
    if (std::exchange(dispatch_, whole) != whole) {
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

void DispatchPicture::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    cells_.clear();
    QRectF area = QRectF(rect()).adjusted(8, 6, -8, -6);
    if (!dispatch_) {
        return painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap, hint_);
    }
    const Dispatch dispatch = *dispatch_;
    const QRectF footer(area.left(), area.bottom() - fontMetrics().height(), area.width(),
                        fontMetrics().height());
    area.setBottom(footer.top());
    gridArea_ = QRectF(area.topLeft(), QSizeF(area.width(), area.height() * (dispatch.is3d() ? 0.42 : 0.36)));
    drawGroups(painter, gridArea_);
    area.setTop(gridArea_.bottom());
    if (dispatch.group.volume() != dispatch.group.x) {
        drawGroupShape(painter, QRectF(area.topLeft(), QSizeF((area.width() * 0.42) - 12, area.height())));
        area.setLeft(area.left() + (area.width() * 0.42));
    }
    drawWaves(painter, area);

    const Cell* hovered = pointer_ ? cellAt(*pointer_) : nullptr;
    painter.setPen(QPen(palette().text(), 2));
    painter.setBrush(Qt::NoBrush);
    for (const Cell& cell : cells_) {
        if (hovered != nullptr && cell.id == hovered->id && cell.lane == hovered->lane) {
            painter.drawRect(cell.place);
        }
    }
    painter.setPen(hovered != nullptr ? palette().color(QPalette::Text)
                                      : toneColour(Tone::Neutral, palette()));
    painter.drawText(footer, fontMetrics().elidedText(
                                 hovered != nullptr
                                     ? describe(*hovered)
                                     : (hint_ + " In CUDA: " + cudaLaunch(dispatch_.value_or(Dispatch())) +
                                        ". Hover for ids, click a group, scroll for more.")
                                           .trimmed(),
                                 Qt::ElideRight, static_cast<int>(footer.width())));
}

void DispatchPicture::drawGroups(QPainter& painter, const QRectF& area) {
    const Dispatch dispatch = dispatch_.value_or(Dispatch());
    const Extent groups = dispatch.groups();
    const std::uint64_t dropped =
        dispatch.grid.volume() - saturatingProduct(groups.volume(), dispatch.group.volume());
    const QRectF room = drawCaption(
        painter, area,
        QString("A grid of %1 work-items is %2 %3%4%5")
            .arg(shapeText(dispatch.grid), shapeText(groups), groups.volume() == 1 ? "group" : "groups",
                 groups.z > 1 ? QString(". Slice z = %1").arg(chosen_.z) : "",
                 dropped > 0 ? QString(". The other %1 are not launched").arg(dropped) : ""));

    // A 1D grid wraps into rows. A 2D grid keeps its shape.
    const bool isLine = groups.y == 1;
    const double least = 1.4 * fontMetrics().height();
    const std::uint64_t columns = fitting(room.width(), isLine ? 1.8 * least : least, groups.x);
    const std::uint64_t rows =
        fitting(room.height(), least, isLine ? divideRoundingUp(groups.x, columns) : groups.y);
    const QSizeF size(std::min(room.width() / real(columns), 4 * least),
                      std::min(room.height() / real(rows), 2 * least));
    pageSize_ = isLine ? Extent{columns * rows, 1} : Extent{columns, rows};
    for (std::uint64_t index = 0; index < columns * rows; ++index) {
        const std::uint64_t row = index / columns;
        const Extent id{pageStart(chosen_.x, pageSize_.x) + (isLine ? index : index % columns),
                        isLine ? 0 : pageStart(chosen_.y, rows) + row, chosen_.z};
        if (id.x < groups.x && id.y < groups.y) {
            const QRectF place(room.topLeft() +
                                   QPointF(real(index % columns) * size.width(), real(row) * size.height()),
                               size);
            const QColor colour =
                id == chosen_ ? seriesColour(1, palette()) : palette().color(QPalette::Window).darker(112);
            painter.fillRect(withGap(place), colour);
            drawIfItFits(painter, place,
                         isLine ? QString::number(id.x) : QString("%1,%2").arg(id.x).arg(id.y), colour);
            cells_.push_back({place, id, std::nullopt});
        }
    }
}

void DispatchPicture::drawLane(QPainter& painter, const QRectF& place, std::uint64_t lane) {
    const Dispatch dispatch = dispatch_.value_or(Dispatch());
    const Extent& group = dispatch.group;
    if (lane >= group.volume()) {
        painter.fillRect(withGap(place), QBrush(toneColour(Tone::Neutral, palette()), Qt::BDiagPattern));
    } else {
        constexpr std::array<std::size_t, 4> looks{0, 2, 5, 3};
        const QColor colour = seriesColour(looks.at(lane / dispatch.wave % looks.size()), palette());
        painter.fillRect(withGap(place), colour);
        drawIfItFits(painter, place, QString::number(lane), colour);
    }
    cells_.push_back({place, {lane % group.x, lane / group.x % group.y, lane / group.x / group.y}, lane});
}

void DispatchPicture::drawGroupShape(QPainter& painter, const QRectF& area) {
    const Extent group = dispatch_.value_or(Dispatch()).group;
    const QRectF room =
        drawCaption(painter, area,
                    QString("Its %1 work-items%2")
                        .arg(shapeText(group), group.z > 1 ? QString(", slice z = %1").arg(localZ_) : ""));
    const std::uint64_t columns = fitting(room.width(), smallestCell, group.x);
    const std::uint64_t rows = fitting(room.height(), smallestCell, group.y);
    const double side =
        std::min({room.width() / real(columns), room.height() / real(rows), 2.2 * fontMetrics().height()});
    for (std::uint64_t y = 0; y < rows; ++y) {
        for (std::uint64_t x = 0; x < columns; ++x) {
            drawLane(painter, {room.left() + (real(x) * side), room.top() + (real(y) * side), side, side},
                     x + (group.x * (y + (group.y * localZ_))));
        }
    }
}

void DispatchPicture::drawWaves(QPainter& painter, const QRectF& area) {
    const Dispatch dispatch = dispatch_.value_or(Dispatch());
    const std::uint64_t waves = divideRoundingUp(dispatch.group.volume(), dispatch.wave);
    const std::uint64_t idle = (waves * dispatch.wave) - dispatch.group.volume();
    const bool isCut = real(waves) * smallestCell > area.height() - (2.6 * fontMetrics().height());
    const QRectF room = drawCaption(painter, area,
                                    QString("Group %1 runs as %2 of %3%4%5")
                                        .arg(idText(chosen_, dispatch.is3d()), counted(waves, "wave"),
                                             counted(dispatch.wave, "lane"),
                                             idle > 0 ? QString(", with %1 idle").arg(idle) : "",
                                             isCut ? ". Here are the first ones and the last" : ""));
    const std::uint64_t columns = fitting(room.width(), smallestCell / 2, dispatch.wave);
    const std::uint64_t rows = fitting(room.height(), smallestCell, waves);
    const QSizeF size(std::min(room.width() / real(columns), 4.0 * fontMetrics().height()),
                      std::min(room.height() / real(rows), 2.0 * fontMetrics().height()));
    for (std::uint64_t row = 0; row < rows; ++row) {
        for (std::uint64_t column = 0; column < columns; ++column) {
            // The bottom row always shows the last wave, because any idle lanes are in it.
            const std::uint64_t wave = row + 1 == rows ? waves - 1 : row;
            drawLane(painter,
                     {room.topLeft() + QPointF(real(column) * size.width(), real(row) * size.height()), size},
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
    return *cell.lane >= dispatch.group.volume()
               ? lane + "idle"
               : lane + QString("local id %1, global id %2")
                            .arg(idText(cell.id, dispatch.is3d()), globalId(chosen_, cell.id));
}

const DispatchPicture::Cell* DispatchPicture::cellAt(QPointF position) const {
    const auto cell =
        std::ranges::find_if(cells_, [&](const Cell& each) { return each.place.contains(position); });
    return cell == cells_.end() ? nullptr : &*cell;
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
    const bool goesOn = event->angleDelta().y() < 0;
    const auto turn = [&](std::uint64_t& at, std::uint64_t page, std::uint64_t count) {
        const std::uint64_t pages = divideRoundingUp(count, page);
        const std::uint64_t next = ((at / page) + (goesOn ? 1 : pages - 1)) % pages;
        at = next * page;
        return next == (goesOn ? 0 : pages - 1); // true if it wrapped around
    };
    const Extent groups = dispatch.groups();
    if (!gridArea_.contains(event->position())) {
        turn(localZ_, 1, dispatch.group.z);
    } else if (turn(chosen_.x, pageSize_.x, groups.x) && turn(chosen_.y, pageSize_.y, groups.y)) {
        turn(chosen_.z, 1, groups.z);
    }
    update();
}

} // namespace kernelscope

#include "moc_dispatch_picture.cpp"
