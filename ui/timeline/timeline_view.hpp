#pragma once

#include "timeline/timeline_painter.hpp"

#include <QAbstractScrollArea>

namespace kernelscope {

/// A timeline with a track for each thread and queue. The user zooms and moves it, and selects a range or an
/// activity (one recorded call, with any work that it gave the device). Times are in nanoseconds.
class TimelineView : public QAbstractScrollArea {
    Q_OBJECT

public:
    TimelineView();

    /// Shows the whole recording. It clears the range and the selection without a signal, and undoes the
    /// titles and heights of makeExhibit(), so call that afterwards.
    void setRecording(std::shared_ptr<const OpenedRecording> opened);
    /// Sets the span of time that fills the width. The span is kept within the recording.
    void setView(TimeSpan view);
    void resetView();
    /// Simplifies the view for a lesson: the tracks fill the height, and are titled only "host" and "device".
    void makeExhibit();
    /// Marks a span of time, or removes the mark. The view stays as it is.
    void setRange(std::optional<TimeSpan> range);
    void select(std::optional<std::size_t> activity);
    /// Zooms to the selected activity, together with its call.
    void zoomToSelection();

    [[nodiscard]] const TimelineScene& scene() const { return scene_; }
    [[nodiscard]] QSize minimumSizeHint() const override;

signals:
    void rangeChanged();
    void selectionChanged();

protected:
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Fits the scene and the scroll bars to the widget's size and the current view.
    void arrange();
    /// Multiplies the view's length by `factor`. `fixedTime` stays at its place on the screen.
    void zoom(double factor, std::int64_t fixedTime);
    void moveBy(std::int64_t offset);
    /// The recording's length, but at least that of the narrowest view.
    [[nodiscard]] std::int64_t wallNs() const;

    TimelineScene scene_;
    /// Where the mouse button went down. `pressedTime_` is the time that lay there.
    QPoint pressed_;
    std::int64_t pressedTime_ = 0;
    bool isDragging_ = false;
    /// The release that ends a double click must not select what the zoom has brought under the mouse.
    bool isDoubleClick_ = false;
};

} // namespace kernelscope
