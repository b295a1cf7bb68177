#include "application/time_bar.hpp"

#include "style/plain_text.hpp"
#include "style/sizes.hpp"
#include "style/theme.hpp"
#include "timeline/opened_recording.hpp"

#include <QPainter>

namespace kernelscope {

TimeBar::TimeBar() {
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QStringList meanings;
    for (std::size_t part = 0; part < TimeUse::partNames.size(); ++part) {
        meanings.append(
            QString("<b>%1</b>: %2").arg(TimeUse::partNames.at(part), TimeUse::partMeanings.at(part)));
    }
    setToolTip("Each moment counts once, for the first of these that holds.<br>" + meanings.join("<br>"));
}

void TimeBar::setUse(const TimeUse& use) {
    use_ = {use.range, use.partsUs}; // The bar does not need the lists of kernels and other operations.
    update();
}

QSize TimeBar::sizeHint() const {
    const int barHeight = fontMetrics().height();
    const int timeHeight = QFontMetrics(fontOf(TextStyle::Subtitle)).height();
    const int nameHeight = fontMetrics().height();
    return {400, barHeight + space::normal + timeHeight + nameHeight};
}

void TimeBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const int lineHeight = fontMetrics().height();
    double left = 0; // where the next part of the bar starts
    for (std::size_t part = 0; part < use_.partsUs.size(); ++part) {
        const QColor colour = colourOf(static_cast<TimeUse::Part>(part), palette());
        const double percent = use_.percentOf(use_.partsUs.at(part));
        painter.fillRect(QRectF(left, 0, width() * percent / 100, lineHeight), colour);
        left += width() * percent / 100;

        // The legend has a column for each part: a stripe of its colour, then its time above its name.
        const int columnCount = static_cast<int>(use_.partsUs.size());
        const int columnLeft = static_cast<int>(part) * width() / columnCount;
        const QRect legendText(columnLeft + space::normal + space::tight, lineHeight + space::normal,
                               width() / columnCount, height() - lineHeight - space::normal);
        constexpr int stripeInset = 2;
        painter.fillRect(columnLeft, legendText.top() + stripeInset, space::normal - stripeInset,
                         legendText.height() - (2 * stripeInset), colour);
        painter.setFont(fontOf(TextStyle::Subtitle));
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(legendText, Qt::AlignTop, qt(formatTime(use_.partsUs.at(part))));
        painter.setFont(font());
        painter.setPen(toneColour(Tone::Neutral, palette()));
        painter.drawText(legendText, Qt::AlignBottom,
                         QString("%1, %2%").arg(TimeUse::partNames.at(part)).arg(percent, 0, 'f', 0));
    }
}

} // namespace kernelscope
