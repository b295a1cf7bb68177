#pragma once

#include "plots/plot_view.hpp"

namespace kernelscope {

/// Lists the candidates of a search from the winner down, each over a bar of its value in the chosen metric.
class RankingPlot : public PlotView {
public:
    explicit RankingPlot(const ShownRows& results);

private:
    void draw(const PlotChoice& choice) override;
    [[nodiscard]] QString emptyHint() const override {
        return "Press Tune to search for the fastest dispatch.";
    }
    /// The bar starts at `top`, and is as high as the name's lines need. A value of `fullWidthValue` or more
    /// fills the plot's width.
    void drawCandidate(std::size_t rowIndex, const Metric& metric, double top, double fullWidthValue,
                       const QStringList& nameLines);
    /// The pixels that are left for the name beside the text of figureOf().
    [[nodiscard]] int widthForName(const Result& row, const Metric& metric) const;
    /// The text at the right end of a candidate's line, such as "winner:  2917 GB/s".
    [[nodiscard]] QString figureOf(const Result& row, const Metric& metric) const;
    [[nodiscard]] bool seemsToBeatWinner(const Result& row) const;

    std::optional<double> winnerUs_; ///< Empty while the drawn search has no winner.
};

} // namespace kernelscope
