#pragma once

#include "plots/plot_view.hpp"

#include <QPen>

namespace kernelscope {

/// One of the pictures of a portrait.
struct PortraitView {
    const char* title;
    const char* help;
    const char* xLabel; ///< Null for a view of bars.
    const char* yLabel;
    std::vector<Measure> measures;
};

const std::vector<PortraitView>& portraitViews();

/// Draws one view of all shown portraits, each in its device's colour. It shows no rows.
class PortraitPlot : public PlotView {
public:
    PortraitPlot(const ShownRows& results, const PortraitView& view);

private:
    /// A portrait, with how it is drawn.
    struct Subject {
        const RunRecord* summary;
        QString label;
        QPen pen;
    };
    /// A drawn point, in the coordinates of the axes, with its tooltip.
    struct Spot {
        QPointF place;
        QString text;
    };

    void draw(const PlotChoice& choice) override;
    [[nodiscard]] bool isEmpty() const override { return spots_.empty(); }
    [[nodiscard]] QString describeAt(QPointF position) const override;

    [[nodiscard]] std::vector<Subject> subjects() const;
    void drawCurves(const std::vector<Subject>& subjects);
    /// `number` is the measure's position in the view, and chooses the marker.
    void drawCurve(const Subject& subject, std::size_t number);
    /// Writes the name and the value of each cache and of the memory at its step.
    void labelLevels(const std::vector<Subject>& subjects);
    /// Writes `text` above or below `place`, and adds its box to `taken`.
    void placeLabel(const QString& text, QPointF place, bool endsThere, const QColor& colour,
                    std::vector<QRectF>& taken);
    void drawBars(const std::vector<Subject>& subjects);
    void addSpot(const Subject& subject, const PortraitPoint& point, QPointF place);

    const PortraitView& view_;
    std::vector<Spot> spots_;
    bool hasUnsteadyPoint_ = false;
};

} // namespace kernelscope
