#pragma once

#include "plots/plot_view.hpp"

namespace kernelscope {

/// A metric at one size: a line for each configuration, and in it a bar for each device.
class BarPlot : public PlotView {
public:
    explicit BarPlot(const ResultsModel& results);

private:
    void draw(const PlotChoice& choice) override;
};

} // namespace kernelscope
