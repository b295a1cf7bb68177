#pragma once

#include "classroom/frames.hpp"

#include <QWidget>

namespace kernelscope {

/// A frame is the state of a kernel's memory at one moment of a small run, such as at a barrier.
/// This draws one frame of a recorded kernel: the arrays in global memory, and each work-group's local memory
/// and work-items. The layout fits the largest frame, so nothing moves during playback. The private methods
/// take positions as a `column` and a `line`, which count cells. A cell holds one element of an array.
class FrameCanvas : public QWidget {
public:
    FrameCanvas();

    /// `hint` is shown if there are no frames.
    void setFrames(std::vector<Frame> frames, const QString& hint = {});
    void showFrame(std::size_t index);
    /// Shows the last frame's global memory, and below it the active work-items of each round. A round is a
    /// barrier before which some work-item was active. With no rounds or too many, it shows the last frame as
    /// usual.
    void showSummary();
    /// Which work-items were active in each round. Empty unless the summary is shown.
    [[nodiscard]] const std::vector<std::vector<bool>>& rounds() const { return rounds_; }
    [[nodiscard]] const std::vector<Frame>& frames() const { return frames_; }
    [[nodiscard]] std::size_t currentIndex() const { return index_; }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Layout;

    void drawArray(QPainter& painter, const Layout& layout, const Frame::Array& array, double column,
                   double line, bool isLocal) const;
    void drawGroups(QPainter& painter, const Layout& layout, double firstLine) const;
    void drawRounds(QPainter& painter, const Layout& layout, double firstLine) const;
    void drawWorkItem(QPainter& painter, QPointF centre, double radius, bool isActive) const;

    std::vector<Frame> frames_;
    std::size_t index_ = 0;
    std::vector<std::vector<bool>> rounds_;
    QString hint_;
};

} // namespace kernelscope
