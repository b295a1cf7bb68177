#pragma once

#include "plots/plot_view.hpp"
#include "search/search_in_rows.hpp"

namespace kernelscope {

/// The time of each candidate in the order of the search, and the best time so far as a line of steps.
class ProgressPlot : public PlotView {
public:
    explicit ProgressPlot(const ShownRows& results);

    void showSearch(const SearchInRows& search, std::optional<std::size_t> selectedRow);

private:
    void draw(const PlotChoice& choice) override;
    [[nodiscard]] QString emptyHint() const override { return "No candidate has passed."; }

    /// The candidates' rows, in the order in which the search tried them.
    std::vector<std::size_t> triedRows_;
    /// An entry for each candidate that beat all before it: how many had been tried by then, and its time.
    std::vector<Insight::Improvement> improvements_;
};

} // namespace kernelscope
