#pragma once

#include "plots/plot_view.hpp"

namespace kernelscope {

/// Plots the variants of one case in order, each with its description and its gain over the one before.
class LadderPlot : public PlotView {
public:
    explicit LadderPlot(const ShownRows& results);

private:
    void draw(const PlotChoice& choice) override;
    [[nodiscard]] QString emptyHint() const override;
};

} // namespace kernelscope
