#pragma once

#include "analysis/sweep_grid.hpp"
#include "plots/plot_view.hpp"

namespace kernelscope {

/// Plots a metric at one size against the swept parameters: a curve for one, and a heat map for two.
class SweepPlot : public PlotView {
    Q_OBJECT

public:
    explicit SweepPlot(const ShownRows& results);

signals:
    /// `swept` names every parameter that the drawn sweep varies, and `axes` names those on the axes.
    void drawn(const std::vector<std::string>& swept, const std::vector<std::string>& axes);

private:
    void draw(const PlotChoice& choice) override;
    [[nodiscard]] QString emptyHint() const override;
    [[nodiscard]] QSizeF selectionSize() const override;
    [[nodiscard]] std::optional<std::size_t> rowAt(QPointF position) const override;

    void drawCurve(const Metric& metric);
    void drawHeatMap(const Metric& metric);
    /// Registers every cell for hovering, and marks the failed, the refused (unsupported) and the best ones.
    void markCells(const Metric& metric);
    /// Draws a ring around the cell of the winner or of the fastest job.
    void markBest(const SweepGrid::Cell& cell, const Metric& metric);
    /// Labels the axis with the levels (the values that one swept parameter takes), which lie at 0, 1, 2 and
    /// so on. Labels are skipped so that each has `pixelsPerLabel` pixels.
    void labelLevels(QCPAxis& axis, const SweepGrid::Axis& levels, int pixelsPerLabel);
    [[nodiscard]] bool isHeatMap() const { return grid_.axes.size() == 2; }

    /// The sweep that is drawn. Each of its cells has a row, and a position among the levels of each axis.
    SweepGrid grid_;
    /// The heat map's cells are large enough to have their values written in them.
    bool showsValues_ = false;
};

} // namespace kernelscope
