#include "plots/progress_plot.hpp"

#include "style/theme.hpp"

#include <qcustomplot.h>

namespace kernelscope {

ProgressPlot::ProgressPlot(const ShownRows& results) : PlotView(results) {
    plot().setMinimumHeight(100); // Lower than other plots, to leave room for a row of tabs.
}

void ProgressPlot::showSearch(const SearchInRows& search, std::optional<std::size_t> selectedRow) {
    // A search is recognised by its first row. The zoom is kept while the same search gains candidates.
    const bool isOtherSearch = triedRows_.empty() || search.tried.empty() || triedRows_[0] != search.tried[0];
    triedRows_ = search.tried;
    improvements_ = search.outcome.insight.improvements();
    if (isOtherSearch) {
        resetZoom();
    }
    choose({.row = selectedRow});
}

void ProgressPlot::draw(const PlotChoice& /*choice*/) {
    // The rows may have been cleared since the search was set.
    if (improvements_.empty() || triedRows_.back() >= results().rows().size()) {
        return;
    }
    // Choose the scale and the range of the time axis. The factors near 1 add margins.
    const double fastestUs = improvements_.back().microseconds;
    double slowestUs = fastestUs;
    for (const std::size_t row : triedRows_) {
        slowestUs = std::max(slowestUs, results().rows()[row].medianUs.value_or(0));
    }
    const bool isLogarithmic = slowestUs > 4 * fastestUs;
    // Failures are drawn above the slowest candidate, since at the bottom they would look fast.
    double failureUs = slowestUs * 1.08;
    QCPRange times(0, failureUs * 1.05);
    if (isLogarithmic) {
        failureUs = slowestUs * 1.3;
        times = QCPRange(fastestUs / 1.3, failureUs * 1.2);
    }

    // Draw a point for each candidate, numbered from 1, and then the line of the best time so far.
    QCPGraph* candidates = addMarks(pointStyleOf(/*styleIndex=*/0, /*size=*/4));
    QCPGraph* failures = addFailureMarks(/*areRefusals=*/false);
    for (std::size_t place = 0; place < triedRows_.size(); ++place) {
        const Result& row = results().rows()[triedRows_[place]];
        double microseconds = failureUs;
        QCPGraph* marks = failures;
        if (isMeasured(row.status)) {
            microseconds = row.medianUs.value_or(0);
            marks = candidates;
        }
        marks->addData(real(place + 1), microseconds);
        addHoverPoint(real(place + 1), plot().yAxis, microseconds, triedRows_[place]);
    }
    QCPGraph* best = plot().addGraph();
    best->setLineStyle(QCPGraph::lsStepLeft);
    best->setPen(QPen(seriesColour(2, palette()), 2 * lineScale()));
    for (const Insight::Improvement& step : improvements_) {
        best->addData(real(step.tried), step.microseconds);
    }
    // Carry the last step on to the latest candidate.
    best->addData(real(triedRows_.size()), fastestUs);
    addToLegend(best, "Best so far");
    addToLegend(candidates, "Candidate");
    addToLegendIfUsed(failures, "Failed");

    const auto wholeNumbers = QSharedPointer<QCPAxisTickerFixed>::create();
    wholeNumbers->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    plot().xAxis->setTicker(wholeNumbers);
    plot().xAxis->setLabel("Candidates tried");
    setUpMetricAxis(*plot().yAxis, *std::ranges::find_if(allMetrics(), &Metric::isTime), isLogarithmic);
    if (!isZoomed()) {
        plot().xAxis->setRange(0, (real(triedRows_.size()) * 1.02) + 0.5);
        plot().yAxis->setRange(times);
    }
}

} // namespace kernelscope
