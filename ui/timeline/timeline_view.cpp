#include "timeline/timeline_view.hpp"

#include "style/plain_text.hpp"
#include "style/sizes.hpp"

#include <QApplication>
#include <QMouseEvent>
#include <QScrollBar>
#include <QToolTip>

namespace kernelscope {
namespace {

constexpr std::int64_t narrowestViewNs = 2000;
/// A scroll bar counts in int, so it divides the recording into this many steps.
constexpr double scrollSteps = 1e9;
/// QWheelEvent::angleDelta() for one notch of a mouse wheel.
constexpr int wheelNotch = 120;

} // namespace

TimelineView::TimelineView() {
    setObjectName("timeline");
    setAccessibleName("Timeline");
    setFrameShape(NoFrame);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    connect(horizontalScrollBar(), &QScrollBar::actionTriggered, this, [this] {
        const double shareBeforeView = horizontalScrollBar()->sliderPosition() / scrollSteps;
        const std::int64_t wantedStart = std::llround(shareBeforeView * static_cast<double>(wallNs()));
        moveBy(wantedStart - scene_.view.start);
    });
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &TimelineView::arrange);
    setRecording(std::make_shared<OpenedRecording>());
}

void TimelineView::setRecording(std::shared_ptr<const OpenedRecording> opened) {
    scene_ = {std::move(opened)};
    resetView();
    updateGeometry();
}

void TimelineView::makeExhibit() {
    scene_.isExhibit = true;
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

std::int64_t TimelineView::wallNs() const {
    return std::max(scene_.opened->recording.wallNs, narrowestViewNs);
}

QSize TimelineView::minimumSizeHint() const {
    return {200, scene_.area.top() + (2 * scene_.trackHeight) + horizontalScrollBar()->sizeHint().height()};
}

void TimelineView::arrange() {
    // The tracks' area lies right of their titles and below the ruler. The sizes follow the font's height.
    const int lineHeight = fontMetrics().height();
    scene_.trackHeight = 2 * lineHeight + space::normal;
    const int titleWidth = (scene_.isExhibit ? 4 : 11) * lineHeight;
    scene_.area = viewport()->rect().adjusted(titleWidth, lineHeight + space::tight, 0, 0);
    const auto tracks = static_cast<int>(scene_.opened->tracks.size());
    if (scene_.isExhibit && tracks > 0) {
        scene_.trackHeight = std::clamp(scene_.area.height() / tracks, lineHeight, 9 * lineHeight);
    }
    scene_.area.setWidth(std::max(scene_.area.width(), 1));
    const int tracksThatFit = scene_.area.height() / scene_.trackHeight;
    verticalScrollBar()->setRange(0, std::max(tracks - tracksThatFit, 0));
    scene_.firstTrack = verticalScrollBar()->value();

    // Converts nanoseconds to the scroll bar's steps.
    const auto steps = [this](std::int64_t time) {
        return static_cast<int>(static_cast<double>(time) / static_cast<double>(wallNs()) * scrollSteps);
    };
    horizontalScrollBar()->setRange(0, steps(wallNs() - scene_.view.length()));
    horizontalScrollBar()->setPageStep(steps(scene_.view.length()));
    horizontalScrollBar()->setSingleStep(std::max(steps(scene_.view.length()) / 10, 1));
    horizontalScrollBar()->setValue(steps(scene_.view.start));
    viewport()->update();
}

void TimelineView::setView(TimeSpan view) {
    const std::int64_t length = std::clamp(view.length(), narrowestViewNs, wallNs());
    const std::int64_t start = std::clamp<std::int64_t>(view.start, 0, wallNs() - length);
    scene_.view = {start, start + length};
    arrange();
}

void TimelineView::resetView() {
    setView({0, wallNs()});
}

void TimelineView::zoom(double factor, std::int64_t fixedTime) {
    // Stop at the narrowest view. Zooming further would only shift the view, since setView() limits its
    // length.
    factor =
        std::max(factor, static_cast<double>(narrowestViewNs) / static_cast<double>(scene_.view.length()));
    const auto scaled = [&](std::int64_t time) {
        return fixedTime + std::llround(static_cast<double>(time - fixedTime) * factor);
    };
    setView({scaled(scene_.view.start), scaled(scene_.view.end)});
}

void TimelineView::moveBy(std::int64_t offset) {
    setView({scene_.view.start + offset, scene_.view.end + offset});
}

void TimelineView::setRange(std::optional<TimeSpan> range) {
    scene_.range = range;
    viewport()->update();
    emit rangeChanged();
}

void TimelineView::select(std::optional<std::size_t> activity) {
    scene_.selected = activity;
    viewport()->update();
    emit selectionChanged();
}

void TimelineView::zoomToSelection() {
    if (scene_.selected) {
        const Activity& activity = scene_.opened->recording.activities.at(*scene_.selected);
        // For a command, span() is its time on the device, and `call` is the earlier time when it was queued.
        // Go back towards the call by at most 20 times the activity's length. After a long wait in the queue,
        // the activity would otherwise be too small to see.
        const TimeSpan own = activity.span();
        const TimeSpan withCall{std::max(activity.call.start, own.start - (20 * own.length())), own.end};
        // Show as much time again on either side.
        setView({withCall.start - withCall.length(), withCall.end + withCall.length()});
    }
}

bool TimelineView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::FontChange) {
        arrange();
    } else if (const auto* help = dynamic_cast<QHelpEvent*>(event)) {
        // Qt asks for a tooltip, which describes the activity under the pointer.
        QString text;
        if (const auto index = scene_.activityAt(help->pos())) {
            const Recording& recording = scene_.opened->recording;
            const Activity& activity = recording.activities[*index];
            text = qt(fmt::format("{}: {}\n{}", recording.titleOf(activity),
                                  formatTime(activity.span().microseconds()), recording.detailOf(activity)))
                       .trimmed();
        }
        QToolTip::showText(help->globalPos(), plainToolTip(text), this);
        return true;
    }
    return QAbstractScrollArea::viewportEvent(event);
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(viewport());
    paintTimeline(painter, scene_, palette());
}

void TimelineView::wheelEvent(QWheelEvent* event) {
    // Over the titles, the wheel scrolls the tracks. Elsewhere a sideways notch moves the view by a tenth,
    // and a vertical notch zooms by a factor of two.
    const QPoint turn = event->angleDelta();
    if (event->position().x() < scene_.area.left()) {
        QAbstractScrollArea::wheelEvent(event);
    } else if (std::abs(turn.x()) > std::abs(turn.y())) {
        moveBy(std::llround(static_cast<double>(scene_.view.length()) * -turn.x() / (10 * wheelNotch)));
    } else {
        zoom(std::pow(2, -turn.y() / static_cast<double>(wheelNotch)), scene_.timeAt(event->position().x()));
    }
}

void TimelineView::mousePressEvent(QMouseEvent* event) {
    pressed_ = event->pos();
    pressedTime_ = scene_.timeAt(pressed_.x());
    isDragging_ = false;
}

void TimelineView::mouseMoveEvent(QMouseEvent* event) {
    if (std::abs(event->pos().x() - pressed_.x()) >= QApplication::startDragDistance()) {
        isDragging_ = true;
    }
    if (!isDragging_) {
        return;
    }
    const std::int64_t time = scene_.timeAt(event->pos().x());
    // Dragging with the left button marks a range, and with any other it moves the view.
    if (event->buttons() == Qt::LeftButton) {
        const auto clampedToView = [this](std::int64_t each) {
            return std::clamp(each, scene_.view.start, scene_.view.end);
        };
        scene_.range = TimeSpan{clampedToView(std::min(time, pressedTime_)),
                                clampedToView(std::max(time, pressedTime_))};
        viewport()->update();
    } else {
        moveBy(pressedTime_ - time);
    }
}

void TimelineView::mouseReleaseEvent(QMouseEvent* event) {
    if (isDoubleClick_) {
        isDoubleClick_ = false;
        return;
    }
    if (event->button() != Qt::LeftButton) {
        return;
    }
    if (isDragging_) {
        setRange(scene_.range); // The drag has set the range already, but has not emitted rangeChanged().
    } else {
        select(scene_.activityAt(event->pos()));
    }
}

void TimelineView::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    isDoubleClick_ = true;
    if (scene_.selected) {
        zoomToSelection();
    } else {
        resetView();
    }
}

void TimelineView::keyPressEvent(QKeyEvent* event) {
    const std::int64_t middle = scene_.view.start + (scene_.view.length() / 2);
    if (event->key() == Qt::Key_Plus) {
        zoom(0.5, middle);
    } else if (event->key() == Qt::Key_Minus) {
        zoom(2, middle);
    } else {
        QAbstractScrollArea::keyPressEvent(event);
    }
}

} // namespace kernelscope

#include "moc_timeline_view.cpp"
