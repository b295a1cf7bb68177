#include "lines/additions_picture.hpp"

#include "lines/arrow.hpp"
#include "lines/fitted_font.hpp"
#include "style/plain_text.hpp"
#include "style/sizes.hpp"
#include "style/theme.hpp"

namespace kernelscope {
namespace {

/// The label to the left of the round with this index, such as "8 adds".
QString labelOf(const AdditionRound& round, std::size_t index) {
    if (index == 0) {
        return "start";
    }
    if (round.additions() == 0) {
        return "no adds";
    }
    return qt(counted(round.additions(), "add"));
}

} // namespace

AdditionsPicture::AdditionsPicture() {
    setObjectName("additionsPicture");
    setMinimumSize(240, 160);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setAutoFillBackground(true);
    setBackgroundRole(QPalette::Base);
}

void AdditionsPicture::setRounds(std::vector<AdditionRound> rounds) {
    rounds_ = std::move(rounds);
    showUpTo(0);
}

void AdditionsPicture::showUpTo(std::size_t round) {
    lastShown_ = round;
    update();
}

void AdditionsPicture::drawElement(QPainter& painter, const QRectF& place, std::optional<double> value,
                                   bool isWritten) const {
    QColor background = tinted(palette().color(QPalette::Base), lineColour(palette()), 0.6F);
    QColor ink = toneColour(Tone::Neutral, palette());
    if (isWritten) {
        background = seriesColour(1, palette());
        ink = inkOn(background);
    }
    const bool hasRoomForText = place.width() >= 10;
    painter.fillRect(hasRoomForText ? place.adjusted(1, 0, -1, 0) : place, background);
    // An element has no value until some round has written it.
    if (!value || !hasRoomForText) {
        return;
    }
    const QString text = QString::number(*value, 'g', 6);
    // Shrink the font until the number fits into the element.
    painter.setFont(scaledFont(*this, scaleToFit(*this, text, place.width() - 4, place.height())));
    painter.setPen(ink);
    painter.drawText(place, Qt::AlignCenter | Qt::TextDontClip, text);
}

void AdditionsPicture::paintEvent(QPaintEvent* /*event*/) {
    if (rounds_.empty()) {
        return;
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const double labelWidth = fontMetrics().horizontalAdvance("00 adds") + space::wide;
    const QRectF area = QRectF(rect()).adjusted(labelWidth, space::normal, -space::normal, -space::normal);
    // `width` and `height` are those of one element, and `pitch` is the distance from one round to the next.
    const double width = area.width() / real(rounds_.back().values.size());
    // Each gap between two rounds is at least as high as an element, so n rounds need 2n - 1 heights.
    const double height =
        std::min(1.25 * fontMetrics().height(), area.height() / (2 * real(rounds_.size()) - 1));
    // Fewer than four rounds are spaced as four would be, and do not spread over the whole height.
    const double pitch = (area.height() - height) / std::max(real(rounds_.size()) - 1, 3.0);
    const auto placeOf = [&](std::size_t round, std::uint64_t element) {
        return QRectF(area.left() + (real(element) * width), area.top() + (real(round) * pitch), width,
                      height);
    };
    // Each round gets its label, its row of elements with the written ones highlighted, and arrows from the
    // row above.
    for (std::size_t index = 0; index <= lastShown_ && index < rounds_.size(); ++index) {
        const AdditionRound& round = rounds_[index];
        painter.setFont(font());
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(QRectF(0, placeOf(index, 0).top(), labelWidth - space::normal, height),
                         Qt::AlignRight | Qt::AlignVCenter | Qt::TextDontClip, labelOf(round, index));
        for (std::size_t element = 0; element < round.values.size(); ++element) {
            const bool isWritten =
                index > 0 && std::ranges::count(round.writes, element, &LocalWrite::element) > 0;
            drawElement(painter, placeOf(index, element), round.values[element], isWritten);
        }
        if (index == 0) {
            continue; // There is no round above for arrows to come from.
        }
        painter.setPen(QPen(accentColour(palette()), std::max(fontMetrics().height() / 14.0, 1.0)));
        for (const LocalWrite& write : round.writes) {
            const QRectF to = placeOf(index, write.element);
            for (const std::uint64_t source : write.sources) {
                const QRectF from = placeOf(index - 1, source);
                // Shift the arrow's tip towards its source, so that the arrows into one element stay apart.
                const double tipOffset = std::clamp(from.left() - to.left(), -width / 4, width / 4);
                drawArrow(painter,
                          {from.center().x(), from.bottom(), to.center().x() + tipOffset, to.top() - 1});
            }
        }
    }
}

} // namespace kernelscope
