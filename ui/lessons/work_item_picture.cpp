#include "lessons/work_item_picture.hpp"

#include "base/reorder.hpp"
#include "inspect/lines/line_words.hpp"
#include "lines/arrow.hpp"
#include "lines/fitted_font.hpp"
#include "style/plain_text.hpp"
#include "style/sizes.hpp"
#include "style/theme.hpp"

#include <QMouseEvent>

namespace kernelscope {
namespace {

constexpr std::uint64_t mostColumns = 64;

} // namespace

WorkItemPicture::WorkItemPicture(std::shared_ptr<const LineCosts> costs) : costs_(std::move(costs)) {
    setObjectName("workItemPicture");
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
    if (!costs_->launches.empty()) {
        groupSize_ = costs_->launches.front().groupSize;
        itemCount_ = std::min(groupSize_ * costs_->launches.front().groups, mostColumns);
    }
    columns_ = std::max<std::uint64_t>(itemCount_, 1);
    for (const ItemAccess& access : costs_->itemAccesses) {
        auto array = std::ranges::find(arrays_, access.array, &Array::name);
        if (array == arrays_.end()) {
            array = arrays_.insert(arrays_.end(), {access.array});
        }
        array->length = std::max(array->length, std::min(access.element + 1, mostColumns));
        array->isWritten = array->isWritten || access.operation != MemoryOperation::Load;
        columns_ = std::max(columns_, array->length);
    }
    moveToEndIf(arrays_, [](const Array& array) { return array.isWritten; });
}

void WorkItemPicture::choose(std::uint64_t item) {
    if (item < itemCount_) {
        item_ = item;
        setCursor(Qt::PointingHandCursor);
        update();
        emit chosen(item);
    }
}

std::size_t WorkItemPicture::itemsRow() const {
    return static_cast<std::size_t>(std::ranges::count(arrays_, false, &Array::isWritten));
}

std::size_t WorkItemPicture::rowOf(std::size_t array) const {
    return array < itemsRow() ? array : array + 1;
}

QRectF WorkItemPicture::cellAt(std::size_t row, std::uint64_t column) const {
    const double cellWidth = (width() - (2.0 * space::normal)) / real(columns_);
    const double pitch = height() / real(arrays_.size() + 1);
    const double cellHeight = std::min(1.6 * fontMetrics().height(), pitch / 3);
    return {space::normal + (real(column) * cellWidth), ((real(row) + 0.5) * pitch) - (cellHeight / 2),
            cellWidth, cellHeight};
}

void WorkItemPicture::drawCell(QPainter& painter, const QRectF& place, std::uint64_t number,
                               const QColor& colour) const {
    painter.fillRect(place.adjusted(1, 0, -1, 0), colour);
    painter.setFont(scaledFont(*this, scaleToFit(*this, "00", place.width() - 5, place.height())));
    painter.setPen(inkOn(colour));
    painter.drawText(place, Qt::AlignCenter | Qt::TextDontClip, QString::number(number));
}

void WorkItemPicture::drawGroups(QPainter& painter) const {
    const QColor ground = palette().color(QPalette::Base);
    for (std::uint64_t item = 0; item < itemCount_; ++item) {
        const std::uint64_t group = item / groupSize_;
        const QRectF place = placeOfItem(item);
        const QColor ofGroup = tinted(ground, accentColour(palette()), group % 2 == 0 ? 0.18F : 0.38F);
        drawCell(painter, place, item, item == item_ ? seriesColour(1, palette()) : ofGroup);
        if (item % groupSize_ == 0) {
            const QString label = QString("group %1").arg(group);
            painter.setFont(scaledFont(
                *this, scaleToFit(*this, label, place.width() * real(groupSize_), place.height())));
            painter.setPen(accentColour(palette()));
            painter.drawText(place.topLeft() - QPointF(0, space::normal), label);
        }
    }
}

void WorkItemPicture::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    drawGroups(painter);
    const QColor untouched = tinted(palette().color(QPalette::Base), lineColour(palette()), 0.6F);
    for (std::size_t index = 0; index < arrays_.size(); ++index) {
        const Array& array = arrays_[index];
        painter.setFont(font());
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(cellAt(rowOf(index), 0).topLeft() - QPointF(0, space::normal), qt(array.name));
        for (std::uint64_t element = 0; element < array.length; ++element) {
            drawCell(painter, cellAt(rowOf(index), element), element, untouched);
        }
        for (const ItemAccess& access : costs_->itemAccesses) {
            if (access.item != item_ || access.array != array.name || access.element >= array.length) {
                continue;
            }
            const QRectF cell = cellAt(rowOf(index), access.element);
            const QRectF own = placeOfItem(access.item);
            drawCell(painter, cell, access.element, seriesColour(1, palette()));
            QLineF arrow(own.center().x(), own.top(), cell.center().x(), cell.bottom());
            if (array.isWritten) {
                arrow = {own.center().x(), own.bottom(), cell.center().x(), cell.top()};
            }
            painter.setPen(QPen(palette().color(QPalette::Text), 2));
            drawArrow(painter,
                      access.operation == MemoryOperation::Load ? QLineF(arrow.p2(), arrow.p1()) : arrow);
        }
    }
}

void WorkItemPicture::mousePressEvent(QMouseEvent* event) {
    for (std::uint64_t item = 0; item_ && item < itemCount_; ++item) {
        if (placeOfItem(item).contains(event->position())) {
            choose(item);
        }
    }
}

std::multimap<std::uint64_t, QString> notesOnWorkItem(const StepCode& code, const LineCosts& costs,
                                                      std::uint64_t item) {
    const CostedLaunch& launch = costs.launches.at(0);
    const std::map<std::string, std::uint64_t> ids{{"get_global_id(0)", item},
                                                   {"get_local_id(0)", item % launch.groupSize},
                                                   {"get_group_id(0)", item / launch.groupSize},
                                                   {"get_local_size(0)", launch.groupSize},
                                                   {"get_global_size(0)", launch.groups * launch.groupSize}};
    std::multimap<std::uint64_t, QString> notes;
    std::uint64_t number = 0;
    for (const std::string& line : split(code.text, '\n')) {
        ++number;
        QStringList parts;
        for (const auto& [call, value] : ids) {
            if (line.find(call) != std::string::npos) {
                parts.append(qt(fmt::format("{} is {}", call, value)));
            }
        }
        bool isReachedByOthers = false;
        for (const ItemAccess& access : costs.itemAccesses) {
            if (access.place != SourceLine{code.fileName, number}) {
                continue;
            }
            isReachedByOthers = true;
            if (access.item == item) {
                parts.append(
                    qt(fmt::format("{} {}[{}]", verbOf(access.operation), access.array, access.element)));
            }
        }
        parts.removeDuplicates();
        constexpr qsizetype mostParts = 4;
        if (parts.size() > mostParts) {
            parts = parts.first(mostParts) << "…";
        }
        if (!parts.empty()) {
            notes.emplace(number, parts.join(", "));
        } else if (isReachedByOthers) {
            notes.emplace(number, "touches no memory here");
        }
    }
    return notes;
}

} // namespace kernelscope

#include "moc_work_item_picture.cpp"
