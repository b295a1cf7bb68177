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
    use_ = {use.range, use.partsUs};
    update();
}

QSize TimeBar::sizeHint() const {
    return {400, (2 * fontMetrics().height()) + QFontMetrics(fontOf(TextStyle::Subtitle)).height() +
                     space::normal};
}

void TimeBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const int line = fontMetrics().height();
    double left = 0;
    for (std::size_t part = 0; part < use_.partsUs.size(); ++part) {
        const QColor colour = colourOf(static_cast<TimeUse::Part>(part), palette());
        const double percent = use_.percentOf(use_.partsUs.at(part));
        painter.fillRect(QRectF(left, 0, width() * percent / 100, line), colour);
        left += width() * percent / 100;

        // The legend has a column for each part: a stripe of its colour, then its time above its name.
        const int column = static_cast<int>(part) * width() / static_cast<int>(use_.partsUs.size());
        const QRect words(column + space::normal + space::tight, line + space::normal, width() / 5,
                          height() - line - space::normal);
        painter.fillRect(column, words.top() + 2, space::normal - 2, words.height() - 4, colour);
        painter.setFont(fontOf(TextStyle::Subtitle));
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(words, Qt::AlignTop, qt(formatTime(use_.partsUs.at(part))));
        painter.setFont(font());
        painter.setPen(toneColour(Tone::Neutral, palette()));
        painter.drawText(words, Qt::AlignBottom,
                         QString("%1, %2%").arg(TimeUse::partNames.at(part)).arg(percent, 0, 'f', 0));
    }
}

} // namespace kernelscope
