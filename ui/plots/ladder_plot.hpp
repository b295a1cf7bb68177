#pragma once

#include "plots/plot_view.hpp"

namespace kernelscope {

/// The variants of one case in their order, each with its gain over the one before and what it teaches.
class LadderPlot : public PlotView {
public:
    explicit LadderPlot(const ResultsModel& results);

private:
    void draw(const PlotChoice& choice) override;
    [[nodiscard]] QString emptyHint() const override;
};

} // namespace kernelscope
