#pragma once

#include "plots/plot_view.hpp"

namespace kernelscope {

/// Lists the candidates of a search from the winner down, each over a bar of its speed.
class RankingPlot : public PlotView {
public:
    explicit RankingPlot(const ShownRows& results);

private:
    void draw(const PlotChoice& choice) override;
    [[nodiscard]] QString emptyHint() const override {
        return "Press Tune to search for the fastest dispatch.";
    }
    void drawCandidate(std::size_t rowIndex, const Metric& metric, double line, double longest,
                       const QString& name);
};

} // namespace kernelscope
