#pragma once

#include "plots/plot_view.hpp"

namespace kernelscope {

/// Plots a metric against the size. The marker identifies the configuration, and dashes the run. The colour
/// is that of the device if there are several, and otherwise of the configuration. A configuration is all of
/// a job's settings except its size: the case, variant, type, dispatch and so on. Each curve is a Series: the
/// rows of one configuration on one device.
class CurvePlot : public PlotView {
public:
    explicit CurvePlot(const ShownRows& results);

private:
    struct Drawing;

    void draw(const PlotChoice& choice) override;
    [[nodiscard]] bool dependsOnSelection() const override { return isUnsteady_; }
    [[nodiscard]] QColor paleColour() const;
    /// `styleIndex` chooses the curve's colour and point shape. Without it, the curve is drawn pale.
    void drawSeries(const Series& series, std::optional<std::size_t> styleIndex, Drawing& drawing);
    void addDevicesToLegend(const std::set<std::size_t>& devices, const Drawing& drawing);
    /// Draws the ceilings: horizontal lines at the rate at which each device copies memory.
    void drawCeilings(Drawing& drawing);
    /// Shows how far the copy rate has varied, and where it lay beside the selected row.
    void drawUnsteadiness(std::size_t device, const CopyCeiling& ceiling, const Drawing& drawing);
    /// The colour of a device's ceiling and of its entry in the legend.
    [[nodiscard]] QColor inkOf(std::size_t device) const;
    void setRanges(const Drawing& drawing);

    bool isUnsteady_ = false; ///< Some device's copy rate has varied from row to row.
};

} // namespace kernelscope
