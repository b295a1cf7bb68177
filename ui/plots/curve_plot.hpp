#pragma once

#include "plots/plot_view.hpp"

namespace kernelscope {

/// Plots a metric against the size. Colour and marker identify the configuration, and dashes the device.
/// A configuration is all of a job's settings except its size: the case, variant, type, dispatch and so on.
/// Each curve is a Series: the rows of one configuration on one device.
class CurvePlot : public PlotView {
public:
    explicit CurvePlot(const ShownRows& results);

private:
    struct Drawing;

    void draw(const PlotChoice& choice) override;
    [[nodiscard]] QColor paleColour() const;
    /// `styleIndex` chooses the curve's colour and point shape. Without it, the curve is drawn pale.
    void drawSeries(const Series& series, std::optional<std::size_t> styleIndex, Drawing& drawing);
    void addDevicesToLegend(const std::set<std::size_t>& devices, const Drawing& drawing);
    /// Draws the ceilings: horizontal lines at the rate at which each device copies memory.
    void drawCeilings(Drawing& drawing);
    void setRanges(const Drawing& drawing);
};

} // namespace kernelscope
