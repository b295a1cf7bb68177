#pragma once

#include "classroom/conclusions.hpp"
#include "plots/plot_view.hpp"

namespace kernelscope {

/// A base class, so that the rows are constructed before the PlotView that refers to them. Nothing is added
/// to `shown`: the plot needs no series, and uses it only to reach the rows by their index.
struct OwnRows {
    std::deque<Result> rows;
    ShownRows shown{rows};
};

/// Shows the runs of one step of a lesson as bars or curves, under the lesson's own labels.
class LessonPlot : private OwnRows, public PlotView {
public:
    LessonPlot() : PlotView(shown) {}

    void showOutcome(const LessonStep& step, const StepOutcome& outcome);

private:
    /// One of the step's labelled measurements, which becomes one bar or one curve.
    struct Run {
        QString label;
        std::vector<std::size_t> rows; ///< Indices into OwnRows::rows.
    };

    void draw(const PlotChoice& choice) override;
    [[nodiscard]] QString emptyHint() const override { return "Nothing was measured."; }
    void drawBars(const Metric& metric);
    /// Draws a dashed line at the device's copy rate. Returns that rate, or 0 if no line is drawn.
    double drawMemorySpeed();
    void drawCurves(const Metric& metric);

    std::vector<Run> runs_;
    bool hasCurves_ = false;
    bool showsMemorySpeed_ = false;
};

} // namespace kernelscope
