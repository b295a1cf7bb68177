#pragma once

#include "plots/plot_view.hpp"

namespace kernelscope {

/// A plot of the selected result alone. The subclasses here show its timeline and its samples.
class ResultPlot : public PlotView {
public:
    using PlotView::PlotView;

protected:
    /// Returns whether there was something to draw.
    virtual bool drawResult(const Result& row) = 0;

private:
    void draw(const PlotChoice& choice) final;
    [[nodiscard]] QString emptyHint() const final;
    [[nodiscard]] bool isEmpty() const final { return !isDrawn_; }

    bool isDrawn_ = false;
};

/// Draws each transfer, launch or gap on its own line, as a bar from its start to its end.
class TimelinePlot : public ResultPlot {
public:
    /// `WholeJob` shows the transfers, with all launches as one bar. `Launches` shows each launch and gap of
    /// the median sample.
    enum class Scope : std::uint8_t { WholeJob, Launches };
    TimelinePlot(const ShownRows& results, Scope scope);

private:
    bool drawResult(const Result& row) override;
    Scope scope_;
};

/// The samples in the order in which they were taken, with outliers and drift marked.
class SampleOrderPlot : public ResultPlot {
public:
    using ResultPlot::ResultPlot;

private:
    bool drawResult(const Result& row) override;
};

/// A histogram of the samples' times, with the confidence interval of the median shaded.
class SampleHistogramPlot : public ResultPlot {
public:
    using ResultPlot::ResultPlot;

private:
    bool drawResult(const Result& row) override;
};

} // namespace kernelscope
