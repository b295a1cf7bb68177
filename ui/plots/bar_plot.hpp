#pragma once

#include "plots/plot_view.hpp"

namespace kernelscope {

/// A bar chart of a metric at one size. Each configuration has a line, with one bar for each device. A
/// configuration is all of a job's settings but its size. Each shown run or file counts as a device of its
/// own, except that an edit of a kernel counts as a configuration.
class BarPlot : public PlotView {
public:
    explicit BarPlot(const ShownRows& results);

private:
    void draw(const PlotChoice& choice) override;
};

} // namespace kernelscope
