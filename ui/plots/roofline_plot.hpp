#pragma once

#include "analysis/roofs.hpp"
#include "plots/plot_view.hpp"

class QCPRange;

namespace kernelscope {

/// Plots each kernel's arithmetic rate against its arithmetic intensity (operations per byte). The roof is
/// the highest rate that the device allows: a slope that its memory bandwidth sets, which turns flat at its
/// peak arithmetic rate. The corner between the two is the ridge.
class RooflinePlot : public PlotView {
public:
    explicit RooflinePlot(const ShownRows& results);

private:
    struct PointLabel {
        QCPGraph* point;
        QPointF place; ///< The point's intensity and rate.
        QString text;
    };

    void draw(const PlotChoice& choice) override;
    [[nodiscard]] QString emptyHint() const override;
    [[nodiscard]] bool isEmpty() const override { return !hasRoof_ && PlotView::isEmpty(); }
    /// Draws the slope of the bandwidth and, if the peak rate is known, the flat part from the ridge on.
    /// If the roof `isAlone`, its rates stand beside it, and otherwise in the legend.
    void drawRoof(const Roof& roof, bool isAlone);
    /// Draws the thin roofs of a portrait: the slopes of the caches, and the peaks of other types than f32.
    void drawFurtherRoofs(const Roof& roof, QCPRange& intensities, std::optional<QCPRange>& rates);
    /// `row` must be the row at the largest size of some series.
    [[nodiscard]] QString labelOf(std::size_t row) const;
    void labelPoints(std::vector<PointLabel> labels);
    /// Writes "bound by memory" and "by arithmetic" on the two sides of the ridge, where the slope ends.
    void labelRegions(const Roof& roof);

    bool hasRoof_ = false;
};

} // namespace kernelscope
