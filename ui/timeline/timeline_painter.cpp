#include "timeline/timeline_painter.hpp"

#include "style/plain_text.hpp"
#include "style/sizes.hpp"
#include "style/theme.hpp"

namespace kernelscope {
namespace {

QColor colourOfActivity(const OpenedRecording& opened, const Activity& activity, const Track& track,
                        const QPalette& palette) {
    using enum ksr::Kind;
    if (activity.kind == Failure) {
        return toneColour(Tone::Bad, palette);
    }
    if (activity.kind == Allocation) {
        return toneColour(Tone::Neutral, palette);
    }
    // On a thread's track, a blocking command is time that the host spends waiting.
    if (activity.kind == Wait || (activity.blocks && !track.isQueue)) {
        return colourOf(TimeUse::Waiting, palette);
    }
    if (activity.kind == Launch) {
        return colourOfKernel(opened.ranks[opened.kernels.indexOf(opened.recording, activity)], palette);
    }
    if (activity.kind == Build) {
        return colourOf(TimeUse::Builds, palette);
    }
    return colourOf(TimeUse::Transfers, palette);
}

/// The nanoseconds between the ruler's ticks: 2, 5 or 10 times a power of ten, and at least `leastStep`.
std::int64_t rulerStep(double leastStep) {
    const double decade = std::pow(10, std::floor(std::log10(std::max(leastStep, 1.0))));
    for (const double multiple : {2.0, 5.0}) {
        if (leastStep <= multiple * decade) {
            return static_cast<std::int64_t>(multiple * decade);
        }
    }
    return static_cast<std::int64_t>(10 * decade);
}

QString rulerLabel(std::int64_t nanoseconds) {
    const auto inUnitsOf = [nanoseconds](double unit) {
        return QString::number(static_cast<double>(nanoseconds) / unit, 'g', 10);
    };
    if (nanoseconds == 0) {
        return "0";
    }
    if (nanoseconds >= 1'000'000'000) {
        return inUnitsOf(1e9) + " s";
    }
    if (nanoseconds >= 1'000'000) {
        return inUnitsOf(1e6) + " ms";
    }
    return inUnitsOf(1e3) + " µs";
}

class TimelinePainter {
public:
    TimelinePainter(QPainter& painter, const TimelineScene& scene, const QPalette& palette)
        : painter_(painter), scene_(scene), recording_(scene.opened->recording), palette_(palette) {}

    // Paints the ruler, each visible track with its title, and on top of them the marked range and the
    // selection.
    void paint() {
        paintRuler();
        const std::vector<Track>& tracks = scene_.opened->tracks;
        for (auto index = static_cast<std::size_t>(scene_.firstTrack);
             index < tracks.size() && scene_.rectOf(index).top() < scene_.area.bottom(); ++index) {
            const QRect place = scene_.rectOf(index);
            painter_.setClipping(false); // The title lies to the left of the tracks' area.
            painter_.setPen(palette_.color(QPalette::Text));
            painter_.drawText(QRect(0, place.top(), place.left(), place.height()), Qt::AlignVCenter,
                              painter_.fontMetrics().elidedText(titleOf(tracks[index]), Qt::ElideRight,
                                                                place.left() - space::normal));
            painter_.setClipRect(scene_.area);
            painter_.fillRect(place,
                              tinted(palette_.color(QPalette::Base), palette_.color(QPalette::Text), 0.05F));
            paintTrack(tracks[index], place);
        }
        if (scene_.range) {
            QColor overlay = accentColour(palette_);
            overlay.setAlpha(45);
            painter_.setPen(accentColour(palette_));
            painter_.setBrush(overlay);
            painter_.drawRect(boxOf(*scene_.range, scene_.area.adjusted(0, -1, 0, 1)));
        }
        if (scene_.selected) {
            paintSelection(recording_.activities.at(*scene_.selected));
        }
    }

private:
    [[nodiscard]] QString titleOf(const Track& track) const {
        if (scene_.isExhibit) {
            return track.isQueue ? "device" : "host";
        }
        return qt(track.title);
    }

    /// The part of `place` that `span` covers. It is at least a pixel wide, and is cut off just outside
    /// `place`.
    [[nodiscard]] QRectF boxOf(const TimeSpan& span, const QRect& place) const {
        const auto clampedX = [&](std::int64_t time) {
            constexpr double overhang = 9; // pixels, which keep the outline of a cut end out of view
            return std::clamp(scene_.xOf(time), place.left() - overhang, place.right() + overhang);
        };
        return {clampedX(span.start), static_cast<double>(place.top()),
                std::max(clampedX(span.end) - clampedX(span.start), 1.0),
                static_cast<double>(place.height())};
    }

    // Far into a recording, the labels would differ only in their last digits. There the first label gives
    // the time in full, and the others count from it.
    void paintRuler() {
        // Ticks must be at least as far apart as the longest label is wide.
        const double labelWidthNs = static_cast<double>(scene_.view.length()) *
                                    painter_.fontMetrics().horizontalAdvance("0.00000000 ms") /
                                    scene_.area.width();
        const std::int64_t step = rulerStep(labelWidthNs);
        // The first multiple of `step` within the view.
        const std::int64_t first = (scene_.view.start + step - 1) / step * step;
        const bool isRelative = first > 100 * step;
        for (std::int64_t time = first; time <= scene_.view.end; time += step) {
            const int x = static_cast<int>(scene_.xOf(time));
            QString text = rulerLabel(time);
            if (isRelative && time != first) {
                text = '+' + rulerLabel(time - first);
            }
            painter_.setPen(lineColour(palette_));
            painter_.drawLine(x, 0, x, scene_.area.bottom());
            painter_.setPen(toneColour(Tone::Neutral, palette_));
            if (x + space::tight + painter_.fontMetrics().horizontalAdvance(text) < scene_.area.right()) {
                painter_.drawText(x + space::tight, painter_.fontMetrics().ascent(), text);
            }
        }
    }

    // Walks along the track from left to right. Each iteration skips a gap, draws one wide activity as a box,
    // or draws one column of pixels. So it advances by at least a pixel, and the number of iterations does
    // not grow with the number of activities.
    void paintTrack(const Track& track, const QRect& place) {
        for (double x = place.left(); x <= place.right();) {
            const TimeSpan pixel{scene_.timeAt(x), scene_.timeAt(x + 1)};
            // The first activity that ends at this time or later, so it may have begun further left. spanOf()
            // is the device's work on a queue's track, and the host's call on a thread's.
            const std::size_t next = track.firstFrom(pixel.start);
            if (next == track.activities.size()) {
                return;
            }
            const Activity& first = recording_.activities[track.activities[next]];
            if (const double start = std::floor(scene_.xOf(track.spanOf(first).start)); start > x) {
                x = start;
                continue;
            }
            const QRectF box = boxOf(track.spanOf(first), place);
            const bool isDrawnAsBox = box.width() >= 3 && box.right() >= x + 1;
            if (isDrawnAsBox) {
                paintBox(first, track, box.intersected(place));
                x = std::max(std::ceil(box.right()), x + 1);
                continue;
            }
            // Where many activities fall within one pixel, the column's height shows how busy the track is.
            // It is at least a quarter of the track's, so that a single short activity can be seen.
            const double height = place.height() * (0.25 + (0.75 * track.busyShare(recording_, pixel)));
            painter_.fillRect(QRectF(x, place.top() + place.height() - height, 1, height),
                              colourOfActivity(*scene_.opened, first, track, palette_));
            ++x;
        }
    }

    void paintBox(const Activity& activity, const Track& track, const QRectF& box) {
        const QColor colour = colourOfActivity(*scene_.opened, activity, track, palette_);
        painter_.fillRect(box.adjusted(0, 0, -1, 0), colour);
        constexpr double narrowestTitledBox = 30;
        if (box.width() > narrowestTitledBox) {
            QString title = qt(recording_.titleOf(activity));
            if (!track.isQueue && activity.isCommand()) {
                title.prepend(activity.blocks ? "wait for " : "enqueue ");
            }
            painter_.setPen(inkOn(colour));
            painter_.drawText(box.adjusted(space::tight, 0, 0, 0), Qt::AlignVCenter,
                              painter_.fontMetrics().elidedText(
                                  title, Qt::ElideRight, static_cast<int>(box.width()) - space::normal));
        }
    }

    /// Outlines the call and the device's work for it, and joins the two.
    void paintSelection(const Activity& activity) {
        QList<QPointF> ends;
        painter_.setRenderHint(QPainter::Antialiasing);
        painter_.setPen(QPen(palette_.color(QPalette::Text), 2));
        painter_.setBrush(Qt::NoBrush);
        for (std::size_t index = 0; index < scene_.opened->tracks.size(); ++index) {
            const Track& track = scene_.opened->tracks[index];
            // A track's owner is its thread or its queue. `isTimed` says that the device's times were
            // recorded.
            const bool holdsCall = !track.isQueue && track.owner == activity.thread;
            const bool holdsWork = track.isQueue && activity.isTimed && track.owner == activity.queue;
            if (holdsCall || holdsWork) {
                const QRectF box = boxOf(track.spanOf(activity), scene_.rectOf(index));
                painter_.drawRect(box);
                ends.append(holdsWork ? box.topLeft() : box.bottomLeft());
            }
        }
        painter_.drawPolyline(ends);
    }

    QPainter& painter_;
    const TimelineScene& scene_;
    const Recording& recording_;
    const QPalette& palette_;
};

} // namespace

double TimelineScene::xOf(std::int64_t time) const {
    return area.left() +
           (static_cast<double>(time - view.start) * area.width() / static_cast<double>(view.length()));
}

std::int64_t TimelineScene::timeAt(double x) const {
    return view.start + std::llround((x - area.left()) * static_cast<double>(view.length()) / area.width());
}

QRect TimelineScene::rectOf(std::size_t track) const {
    return {area.left(), area.top() + ((static_cast<int>(track) - firstTrack) * trackHeight), area.width(),
            trackHeight - space::normal};
}

std::optional<std::size_t> TimelineScene::activityAt(const QPoint& point) const {
    const int trackIndex = firstTrack + ((point.y() - area.top()) / trackHeight);
    if (!area.contains(point) || std::cmp_greater_equal(trackIndex, opened->tracks.size())) {
        return std::nullopt;
    }
    const Track& track = opened->tracks[static_cast<std::size_t>(trackIndex)];
    // Try the exact pixel first, and then a few pixels to either side. firstFrom() finds the first activity
    // that ends at the left limit or later, which is a hit if it starts by the right limit.
    for (const int slackPixels : {0, 3}) {
        const std::size_t next = track.firstFrom(timeAt(point.x() - slackPixels));
        if (next < track.activities.size() &&
            track.spanOf(opened->recording.activities[track.activities[next]]).start <=
                timeAt(point.x() + slackPixels + 1)) {
            return track.activities[next];
        }
    }
    return std::nullopt;
}

void paintTimeline(QPainter& painter, const TimelineScene& scene, const QPalette& palette) {
    TimelinePainter(painter, scene, palette).paint();
}

} // namespace kernelscope
