#include "plots/lesson_plot.hpp"

#include "plots/data_range.hpp"
#include "plots/size_ticker.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

namespace kernelscope {

void LessonPlot::showOutcome(const LessonStep& step, const StepOutcome& outcome) {
    choose({}); // Resets the choice of metric and row, before the rows are replaced.
    rows.clear();
    runs_.clear();
    // `outcome.rows` has a list of results for each of `step.runs`. They are copied into the one list `rows`.
    for (std::size_t run = 0; run < outcome.rows.size(); ++run) {
        runs_.push_back({qt(step.runs[run].label), {}});
        for (const Result& row : outcome.rows[run]) {
            runs_.back().rows.push_back(rows.size());
            rows.push_back(row);
        }
    }
    hasCurves_ = step.display == Display::Curves;
    showsMemorySpeed_ = step.showsMemorySpeed && !step.showsTime && !step.showsFlops;
    const Metric* metric = &allMetrics().front(); // GB/s
    if (step.showsTime) {
        metric = &allMetrics().back(); // the median time
    } else if (step.showsFlops) {
        metric = &*std::ranges::find(allMetrics(), std::string_view("GFLOP/s"), &Metric::unit);
    }
    choose({.metric = metric});
}

void LessonPlot::draw(const PlotChoice& choice) {
    plot().setInteractions({}); // no zooming or dragging
    // Bars are listed from the top, so their axis runs downwards.
    plot().yAxis->setRangeReversed(!hasCurves_);
    plot().yAxis->grid()->setVisible(hasCurves_);
    if (hasCurves_) {
        drawCurves(*choice.metric);
    } else {
        drawBars(*choice.metric);
    }
}

void LessonPlot::drawBars(const Metric& metric) {
    setUpMetricAxis(*plot().xAxis, metric, /*isLogarithmic=*/false);
    plot().xAxis->ticker()->setTickCount(2);
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    double longest = 0;
    for (std::size_t run = 0; run < runs_.size(); ++run) {
        // A label above its bar leaves the whole width to the bars.
        const auto line = static_cast<double>(run);
        addText(runs_[run].label, palette().color(QPalette::Text), Qt::AlignLeft | Qt::AlignBottom)
            ->position->setCoords(0, line);
        // A run's rows are ordered by size, so its bar shows the largest size.
        if (!runs_[run].rows.empty()) {
            const double length = drawBar(runs_[run].rows.back(), metric, line + 0.2, /*thickness=*/0.42,
                                          seriesColour(run, palette()));
            longest = std::max(longest, length);
        }
    }
    plot().yAxis->setScaleType(QCPAxis::stLinear);
    // The ticker has no ticks, so the vertical axis has no labels.
    plot().yAxis->setTicker(ticker);
    plot().yAxis->setLabel("");
    // Each run takes one unit of the axis. There is room for at least two, so that a lone bar does not grow
    // thick.
    plot().yAxis->setRange(-0.55, static_cast<double>(std::max<std::size_t>(runs_.size(), 2)) - 0.5);
    // The axis runs past the longest bar, so that the value after that bar fits. The bars' width is estimated
    // as 70% of the widget's.
    const double stretchForLabels =
        1 + (fontMetrics().horizontalAdvance(QString("0.0000 ") + metric.unit) / (0.7 * width()));
    double end = 0;
    if (longest > 0) {
        const double memorySpeed = drawMemorySpeed();
        end = std::max(longest * stretchForLabels, 1.05 * memorySpeed);
    }
    setRangeFromZero(*plot().xAxis, end);
}

double LessonPlot::drawMemorySpeed() {
    const auto withCopyRate =
        std::ranges::find_if(rows, [](const Result& row) { return row.copyRate().has_value(); });
    if (!showsMemorySpeed_ || withCopyRate == rows.end()) {
        return 0;
    }
    const double rate = withCopyRate->copyRate().value_or(0);
    auto* line = new QCPItemStraightLine(&plot());
    line->point1->setCoords(rate, 0);
    line->point2->setCoords(rate, 1);
    line->setPen(QPen(toneColour(Tone::Neutral, palette()), lineScale(), Qt::DashLine));
    line->setLayer("grid");
    for (int index = 0; index < plot().itemCount(); ++index) {
        if (auto* text = qobject_cast<QCPItemText*>(plot().item(index))) {
            text->setBrush(palette().color(QPalette::Base)); // hides the line behind the text
        }
    }
    setNote(QString("Dashed: the memory's speed, %1").arg(valueText(allMetrics().front(), rate)));
    return rate;
}

void LessonPlot::drawCurves(const Metric& metric) {
    std::optional<QCPRange> sizes;
    std::optional<QCPRange> values;
    for (std::size_t run = 0; run < runs_.size(); ++run) {
        QCPGraph* line = plot().addGraph();
        line->setPen(QPen(seriesColour(run, palette()), 2 * lineScale()));
        line->setScatterStyle(pointStyleOf(run));
        addToLegend(line, runs_[run].label);
        for (const std::size_t index : runs_[run].rows) {
            const auto size = static_cast<double>(rows[index].size);
            if (const auto value = metric.valueOf(rows[index]); value && size > 0) {
                line->addData(size, *value);
                addHoverPoint(size, plot().yAxis, *value, index);
                widenRange(sizes, size);
                widenRange(values, *value);
            }
        }
    }
    setUpMetricAxis(*plot().yAxis, metric, /*isLogarithmic=*/true);
    plot().yAxis->setLabel(metric.unit);
    plot().xAxis->setScaleType(QCPAxis::stLogarithmic);
    plot().xAxis->setTicker(QSharedPointer<SizeTicker>::create(/*mostTicks=*/5));
    plot().xAxis->setLabel("Elements");
    // The fallbacks only give an empty plot valid axes. On a logarithmic axis, a margin is a factor.
    const QCPRange sizeRange = sizes.value_or(QCPRange(2, 4));
    const QCPRange valueRange = values.value_or(QCPRange(1, 10));
    plot().xAxis->setRange(sizeRange.lower / 2, sizeRange.upper * 2);
    plot().yAxis->setRange(valueRange.lower / 2, valueRange.upper * 2);
}

} // namespace kernelscope
