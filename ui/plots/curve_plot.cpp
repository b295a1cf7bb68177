#include "plots/curve_plot.hpp"

#include "analysis/device_names.hpp"
#include "plots/data_range.hpp"
#include "plots/size_ticker.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <qcustomplot.h>

namespace kernelscope {
namespace {

/// More curves than this cannot be told apart, and would take long to draw.
constexpr std::size_t mostCurves = 120;

/// With more configurations than this, a legend is of no use, so only the best are named and coloured.
constexpr std::size_t mostNamed = 10;

/// Returns the configurations that get a name: all of them, or the fastest of each variant, or of each case.
std::set<std::size_t> namedAmong(const std::vector<const Series*>& curves, const std::deque<Result>& rows) {
    std::set<std::size_t> named;
    for (const Series* series : curves) {
        named.insert(series->configuration);
    }
    // While there are too many, narrow them down: first to the best of each variant, then to the best of each
    // case.
    for (const bool separatesVariants : {true, false}) {
        if (named.size() <= mostNamed) {
            break;
        }
        // A curve is ranked by the row at its largest size, and the least rank is the best: measured before
        // unmeasured, then the largest size, then the least time. `~` reverses the order of the unsigned
        // sizes. The last member of a rank is the curve's configuration.
        using Rank = std::tuple<bool, std::uint64_t, Result::Real, std::size_t>;
        std::map<std::string, Rank> best;
        for (const Series* series : curves) {
            const Result& row = rows[series->rowBySize.rbegin()->second];
            const Rank rank{!isMeasured(row.status), ~row.size, row.medianUs, series->configuration};
            std::string family = row.caseName;
            if (separatesVariants) {
                family += row.variant;
            }
            Rank& bestOfFamily = best.try_emplace(family, rank).first->second;
            bestOfFamily = std::min(bestOfFamily, rank);
        }
        named.clear();
        for (const auto& [family, rank] : best) {
            named.insert(std::get<3>(rank));
        }
    }
    return named;
}

} // namespace

/// What draw() collects while it goes through the curves.
struct CurvePlot::Drawing {
    const Metric& metric;
    /// Marks the jobs that failed.
    QCPGraph* failures;
    /// Marks the jobs that the device does not support, and the cancelled ones.
    QCPGraph* refusals;
    /// By device. Empty unless the metric is the throughput.
    std::map<std::size_t, CopyCeiling> ceilings;
    /// `sizes` and `values` are the ranges that the horizontal and the vertical axis must cover.
    std::optional<QCPRange> sizes;
    std::optional<QCPRange> values;
    std::map<std::size_t, double> peakByDevice;

    /// True for times, and if the devices' peaks differ by more than a factor of 10. A linear axis would
    /// flatten a CPU's curve beside a GPU's.
    [[nodiscard]] bool isLogarithmic() const {
        std::optional<QCPRange> peaks;
        for (const auto& [device, peak] : peakByDevice) {
            widenRange(peaks, peak);
        }
        return metric.isTime() || (peaks && peaks->upper > 10 * peaks->lower);
    }
};

CurvePlot::CurvePlot(const ShownRows& results) : PlotView(results) {
    plot().xAxis->setScaleType(QCPAxis::stLogarithmic);
    plot().xAxis->setTicker(QSharedPointer<SizeTicker>::create());
    // The hidden right axis holds the marks of jobs without a time, at the height `failureStrip`.
    plot().yAxis2->setRange(0, 1);
}

// Picks the curves and those among them that get a name, draws them, and then completes the legend and the
// axes.
void CurvePlot::draw(const PlotChoice& choice) {
    Drawing drawing{*choice.metric, addFailureMarks(/*areRefusals=*/false, plot().yAxis2),
                    addFailureMarks(/*areRefusals=*/true, plot().yAxis2)};
    if (choice.metric->member == &Result::gbPerS) {
        drawing.ceilings = results().copyCeilings();
    }
    std::vector<const Series*> curves;
    for (const Series& series : results().series().series()) {
        // A tuning search's candidates get no curve unless they won at some size.
        const bool isLosingCandidate = std::ranges::all_of(series.rowBySize, [this](const auto& entry) {
            return results().rows()[entry.second].isNonWinningSearchRow();
        });
        if (choice.shows(series) && !isLosingCandidate) {
            curves.push_back(&series);
        }
    }
    const std::size_t count = curves.size();
    const std::set<std::size_t> named = namedAmong(curves, results().rows());
    // The named curves come last, so that they are drawn on top and are not among those that are left out.
    std::ranges::sort(
        curves, {}, [&](const Series* each) { return std::pair(named.contains(each->configuration), each); });
    curves.erase(curves.begin(), curves.end() - static_cast<std::ptrdiff_t>(std::min(count, mostCurves)));

    // By configuration, so that its curves on all devices share a marker and one entry in the legend. The
    // entry's icon comes from a graph without data.
    std::map<std::size_t, std::size_t> styleIndices;
    std::set<std::size_t> devices;
    std::size_t paleCount = 0;
    for (const Series* series : curves) {
        devices.insert(series->device);
        if (!named.contains(series->configuration)) {
            ++paleCount;
            drawSeries(*series, std::nullopt, drawing);
            continue;
        }
        const auto [entry, isNew] = styleIndices.emplace(series->configuration, styleIndices.size());
        if (isNew) {
            QCPGraph* legendIcon = plot().addGraph();
            if (results().series().hasSeveralDevices()) {
                legendIcon->setPen(Qt::NoPen);
                legendIcon->setScatterStyle(
                    pointStyleOf(entry->second, palette().color(QPalette::Text), /*size=*/7));
            } else {
                legendIcon->setPen(QPen(seriesColour(entry->second, palette()), 2));
                legendIcon->setScatterStyle(pointStyleOf(entry->second));
            }
            addToLegend(legendIcon, qt(results().series().configurationLabel(series->configuration)));
        }
        drawSeries(*series, entry->second, drawing);
    }
    if (paleCount > 0) {
        QCPGraph* legendIcon = plot().addGraph();
        legendIcon->setPen(QPen(paleColour()));
        addToLegend(legendIcon, qt(counted(paleCount, "other")) + ": hover for names");
    }
    std::erase_if(drawing.ceilings, [&](const auto& entry) { return !devices.contains(entry.first); });
    addDevicesToLegend(devices, drawing);
    addToLegendIfUsed(drawing.failures, "failed: no speed");
    addToLegendIfUsed(drawing.refusals, "not supported");
    // A built-in case's size counts elements. A job file's can be anything, such as the width of a matrix.
    const bool hasJobFile = std::ranges::any_of(curves, [this](const Series* series) {
        return results().rows()[series->rowBySize.begin()->second].isFromJobFile;
    });
    QString label = hasJobFile ? "Size" : "Input size (elements)";
    if (count > mostCurves) {
        label += QString(": %1 of %2 curves").arg(mostCurves).arg(count);
    }
    plot().xAxis->setLabel(label);
    setUpMetricAxis(*plot().yAxis, drawing.metric, drawing.isLogarithmic());
    drawCeilings(drawing);
    setRanges(drawing);
}

QColor CurvePlot::paleColour() const {
    return tinted(palette().color(QPalette::Base), palette().color(QPalette::Text), 0.28F);
}

void CurvePlot::drawSeries(const Series& series, std::optional<std::size_t> styleIndex, Drawing& drawing) {
    QColor colour = paleColour();
    double lineWidth = 1;
    QCPScatterStyle marker(QCPScatterStyle::ssDisc, colour, 4);
    int bandAlpha = 0;
    if (styleIndex) {
        colour = seriesColour(*styleIndex, palette());
        if (results().series().hasSeveralDevices()) {
            colour = inkOf(series.device);
        }
        lineWidth = 1.8;
        marker = pointStyleOf(*styleIndex, colour, /*size=*/7);
        bandAlpha = 45;
    }
    // The band between `low` and `high` shows the confidence interval.
    QCPGraph* low = plot().addGraph();
    QCPGraph* high = plot().addGraph();
    QCPGraph* line = plot().addGraph();
    line->setPen(QPen(colour, lineWidth * lineScale(), dashesOf(earlierRunsOf(series.device))));
    line->setScatterStyle(marker);
    QColor bandColour = colour;
    bandColour.setAlpha(bandAlpha);
    low->setPen(Qt::NoPen);
    high->setPen(Qt::NoPen);
    high->setBrush(bandColour);
    high->setChannelFillGraph(low);
    // A dense curve is drawn as a bare hairline (width 0), which is the fastest to draw.
    if (series.rowBySize.size() > mostMarkedPoints) {
        line->setPen(QPen(colour, 0));
        line->setScatterStyle({});
        line->setAntialiased(false);
        high->setVisible(false);
        low->setVisible(false);
    }

    for (const auto& [size, rowIndex] : series.rowBySize) {
        if (size == 0) {
            continue; // a logarithmic axis cannot show 0
        }
        const Result& row = results().rows()[rowIndex];
        const auto x = static_cast<double>(size);
        const double value = drawing.metric.valueOf(row).value_or(qQNaN()); // NaN breaks the line
        const Interval interval = drawing.metric.intervalOf(row).value_or(Interval{value, value});
        line->addData(x, value);
        low->addData(x, interval.low);
        high->addData(x, interval.high);
        widenRange(drawing.sizes, x);
        if (!isMeasured(row.status)) {
            QCPGraph* marks = isFailure(row.status) ? drawing.failures : drawing.refusals;
            marks->addData(x, failureStrip);
            addHoverPoint(x, plot().yAxis2, failureStrip, rowIndex);
        } else if (!std::isnan(value)) {
            widenRange(drawing.values, value);
            drawing.peakByDevice[series.device] = std::max(drawing.peakByDevice[series.device], value);
            addHoverPoint(x, plot().yAxis, value, rowIndex);
        }
    }
}

// With several devices, the legend gives the copy rates, since labels on the ceiling lines could overlap.
void CurvePlot::addDevicesToLegend(const std::set<std::size_t>& devices, const Drawing& drawing) {
    const std::vector<std::string> labels = results().series().deviceLabels();
    for (const std::size_t device : devices) {
        QString rate;
        if (drawing.ceilings.size() > 1 && drawing.ceilings.contains(device)) {
            rate = qt(fmt::format(", copies {} GB/s", formatRounded(drawing.ceilings.at(device).median, 3)));
        }
        QCPGraph* legendIcon = plot().addGraph();
        legendIcon->setPen(QPen(inkOf(device), 2, dashesOf(earlierRunsOf(device))));
        // One device may take a whole row of the legend, and several take half a row each. The pixels that
        // are subtracted leave room for the icon and the margins.
        int maxWidth = width() - 90;
        if (devices.size() > 1) {
            maxWidth = (width() / 2) - 60;
        }
        constexpr int leastNameWidth = 160;
        const int nameWidth = std::max(maxWidth - fontMetrics().horizontalAdvance(rate), leastNameWidth);
        addToLegend(legendIcon, elidedDevice(fontMetrics(), labels[device], nameWidth) + rate);
    }
}

QColor CurvePlot::inkOf(std::size_t device) const {
    if (results().series().hasSeveralDevices()) {
        return deviceColour(results().series().keyOf(device), palette());
    }
    return toneColour(Tone::Neutral, palette());
}

void CurvePlot::drawCeilings(Drawing& drawing) {
    const QColor neutral = toneColour(Tone::Neutral, palette());
    double highest = 0;
    const auto drawLine = [&](double value, const QPen& pen) {
        // The line is endless, so any two points at its height define it.
        auto* line = new QCPItemStraightLine(&plot());
        line->point1->setCoords(1, value);
        line->point2->setCoords(2, value);
        line->setPen(pen);
        highest = std::max(highest, value);
        widenRange(drawing.values, value);
    };
    // In percent, all devices have their ceiling at 100.
    if (drawing.metric.member == &Result::percentOfCopy && drawing.values) {
        drawLine(100, QPen(neutral));
    }
    isUnsteady_ = false;
    for (const auto& [device, ceiling] : drawing.ceilings) {
        drawLine(ceiling.median, QPen(inkOf(device), 1, dashesOf(earlierRunsOf(device))));
        if (ceiling.isUnsteady()) {
            isUnsteady_ = true;
            drawUnsteadiness(device, ceiling, drawing);
        }
    }
    if (highest == 0) {
        return;
    }
    QString text = "copy ceiling";
    if (drawing.ceilings.size() > 1) {
        text = "copy ceilings";
    } else if (drawing.ceilings.size() == 1) {
        text += QString(" %1 GB/s").arg(qt(formatRounded(highest, 3)));
    }
    if (isUnsteady_) {
        text += "; the machine was unsteady within the band";
    }
    QCPItemText* label = addText(text, neutral, Qt::AlignLeft | Qt::AlignBottom);
    // The label's x is a fraction of the plot's width, so it stays at the left edge at any zoom.
    label->position->setTypeX(QCPItemPosition::ptAxisRectRatio);
    label->position->setCoords(0, highest);
}

void CurvePlot::drawUnsteadiness(std::size_t device, const CopyCeiling& ceiling, const Drawing& drawing) {
    auto* band = new QCPItemRect(&plot());
    band->topLeft->setTypeX(QCPItemPosition::ptAxisRectRatio);
    band->bottomRight->setTypeX(QCPItemPosition::ptAxisRectRatio);
    band->topLeft->setCoords(0, ceiling.highest);
    band->bottomRight->setCoords(1, ceiling.lowest);
    band->setPen(Qt::NoPen);
    QColor shade = inkOf(device);
    shade.setAlpha(22);
    band->setBrush(shade); // The band does not widen the axis, or one stray rate would flatten every curve.

    // The selected row's share of a copy refers to the copy that ran beside it, so draw that one too.
    const Result* row = selectedResult();
    if (row == nullptr || deviceKeyOf(*row) != results().series().keyOf(device) ||
        earlierRunsOf(device) > 0) {
        return;
    }
    if (const auto own = drawing.metric.ceilingOf(*row); own && row->size > 0) {
        auto* line = new QCPItemLine(&plot());
        line->start->setCoords(real(row->size) / 4, *own);
        line->end->setCoords(real(row->size) * 4, *own);
        line->setPen(QPen(palette().text(), 1.5, Qt::DashLine));
        const QString text = qt(fmt::format("copy beside it: {} GB/s", formatRounded(*own, 3)));
        const bool isOnTheRight =
            drawing.sizes && real(row->size) * real(row->size) > drawing.sizes->lower * drawing.sizes->upper;
        const Qt::Alignment side = isOnTheRight ? Qt::AlignRight : Qt::AlignLeft;
        addText(text, palette().color(QPalette::Text), side | Qt::AlignTop)
            ->position->setCoords(real(row->size), *own);
    }
}

void CurvePlot::setRanges(const Drawing& drawing) {
    if (isZoomed()) {
        return;
    }
    const QCPRange sizesOfEmptyPlot(std::exp2(10), std::exp2(26));
    const QCPRange sizes = drawing.sizes.value_or(sizesOfEmptyPlot);
    // On a logarithmic axis, a margin is a factor.
    const double margin = sizes.lower == sizes.upper ? 2.5 : 1.4;
    plot().xAxis->setRange(sizes.lower / margin, sizes.upper * margin);
    const QCPRange values = drawing.values.value_or(QCPRange(1, 100));
    if (drawing.isLogarithmic()) {
        plot().yAxis->setRange(QCPRange(values.lower / 3.2, values.upper * 3.2));
    } else {
        plot().yAxis->setRange(QCPRange(0, values.upper * 1.12));
    }
}

} // namespace kernelscope
