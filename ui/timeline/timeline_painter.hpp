#pragma once

#include "timeline/opened_recording.hpp"

#include <QPainter>

namespace kernelscope {

/// What a timeline shows, and where on the screen each time and track lies. Times are in nanoseconds.
/// A track is one row: either a host thread with its calls, or a queue with the device's work. An activity is
/// one recorded call, with any work that it gave the device, so it can appear on a track of each kind.
struct TimelineScene {
    std::shared_ptr<const OpenedRecording> opened;
    TimeSpan view;                       ///< The span that fills the width.
    std::optional<TimeSpan> range;       ///< The span that the user has marked.
    std::optional<std::size_t> selected; ///< The index of an activity.
    int firstTrack = 0;                  ///< The topmost visible track.
    QRect area;                          ///< Holds the tracks, without their titles and the ruler.
    int trackHeight = 1;
    bool isExhibit = false; ///< Simplified for a lesson; see TimelineView::makeExhibit().

    [[nodiscard]] double xOf(std::int64_t time) const;
    [[nodiscard]] std::int64_t timeAt(double x) const;
    /// Where the track at this index is drawn. The place lies outside `area` if the track is scrolled out of
    /// view.
    [[nodiscard]] QRect rectOf(std::size_t track) const;
    /// The activity under a point, or else within a few pixels of it.
    [[nodiscard]] std::optional<std::size_t> activityAt(const QPoint& point) const;
};

void paintTimeline(QPainter& painter, const TimelineScene& scene, const QPalette& palette);

} // namespace kernelscope
