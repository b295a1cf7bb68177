#pragma once

#include "plots/plot_view.hpp"

namespace kernelscope {

/// A bar chart of a metric at one size. Each configuration has a line, with one bar for each device.
class BarPlot : public PlotView {
public:
    explicit BarPlot(const ShownRows& results);

private:
    void draw(const PlotChoice& choice) override;
};

} // namespace kernelscope
