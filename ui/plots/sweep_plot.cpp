#include "plots/sweep_plot.hpp"

#include "plots/data_range.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <map>
#include <qcustomplot.h>

namespace kernelscope {
namespace {

/// Lighter is faster. Lightness alone shows the order, so it works in greyscale and for colour-blind readers.
QCPColorGradient speedGradient(bool isTime) {
    QCPColorGradient gradient;
    constexpr std::array<QRgb, 5> stops{0x440154, 0x3B528B, 0x21918C, 0x5EC962, 0xFDE725}; // viridis
    for (std::size_t stop = 0; stop < stops.size(); ++stop) {
        gradient.setColorStopAt(static_cast<double>(stop) / (stops.size() - 1), stops.at(stop));
    }
    if (isTime) {
        gradient = gradient.inverted();
    }
    gradient.setNanHandling(QCPColorGradient::nhTransparent);
    return gradient;
}

/// Limits the heat map, since a sparse sweep can have far more cells than results.
constexpr std::size_t mostMapCells = 1'000'000;

/// About this many pixels of the widget's width and height go to the labels and the legend.
constexpr int sweepMargins = 100;

std::optional<std::size_t> newestRowOf(const SweepGrid& grid) {
    if (grid.cells.empty()) {
        return std::nullopt;
    }
    return std::ranges::max(grid.cells, {}, &SweepGrid::Cell::row).row;
}

/// Finds the most recent sweep among the rows. They are first grouped by deviceOf(), which gives a number of
/// its own to each device of each run or results file, so that a sweep never mixes those.
SweepGrid latestSweep(const ShownRows& results, std::span<const std::size_t> newestFirst,
                      std::span<const std::string> wantedAxes) {
    std::map<std::size_t, std::vector<std::size_t>> rowsByDevice;
    for (const std::size_t row : newestFirst) {
        rowsByDevice[results.series().deviceOf(row)].push_back(row);
    }
    SweepGrid latest;
    for (const auto& [device, rows] : rowsByDevice) {
        if (SweepGrid grid = findSweep(results.rows(), rows, wantedAxes);
            newestRowOf(grid) > newestRowOf(latest)) {
            latest = std::move(grid);
        }
    }
    return latest;
}

} // namespace

SweepPlot::SweepPlot(const ShownRows& results) : PlotView(results) {
    // The hidden right axis holds the marks of jobs without a time, at the height `failureStrip`.
    plot().yAxis2->setRange(0, 1);
}

QString SweepPlot::emptyHint() const {
    return "Type a range such as 64..1024 into Group, and run.\n"
           "One range draws a curve, and two a heat map. Or press Tune.";
}

void SweepPlot::draw(const PlotChoice& choice) {
    grid_ = latestSweep(results(), rowsAtChosenSize(), choice.axes);
    std::vector<std::string> axisNames;
    for (const SweepGrid::Axis& axis : grid_.axes) {
        axisNames.push_back(axis.name);
    }
    emit drawn(grid_.sweptNames, axisNames);
    plot().xAxis->grid()->setVisible(!isHeatMap());
    plot().yAxis->grid()->setVisible(!isHeatMap());
    plot().xAxis->setVisible(!grid_.axes.empty());
    plot().yAxis->setVisible(!grid_.axes.empty());
    if (grid_.axes.empty()) {
        return;
    }
    const std::string longestLabel = std::ranges::max(grid_.axes[0].levels, {}, &std::string::size);
    labelLevels(*plot().xAxis, grid_.axes[0], fontMetrics().horizontalAdvance(qt(longestLabel)) + 8);
    if (isHeatMap()) {
        drawHeatMap(*choice.metric);
    } else {
        drawCurve(*choice.metric);
    }
    markCells(*choice.metric);

    // The note names what all cells share. If more parameters were swept than there are axes, each cell shows
    // the best row over the other parameters, and the note says so.
    const Result& anyRow = results().rows()[grid_.cells.front().row];
    std::vector<std::string> notOnAxes = grid_.sweptNames;
    std::erase_if(notOnAxes,
                  [&](const std::string& name) { return std::ranges::count(axisNames, name) > 0; });
    std::string note =
        fmt::format("{} {} {} on {}", anyRow.caseName, nameOf(anyRow.type), formatCount(anyRow.size),
                    deviceLabelOf(grid_.cells.front().row, width() / 2).toStdString());
    if (!notOnAxes.empty()) {
        note += fmt::format("; the best of any {}", fmt::join(notOnAxes, " and "));
    }
    setNote(qt(note));
}

void SweepPlot::labelLevels(QCPAxis& axis, const SweepGrid::Axis& levels, int pixelsPerLabel) {
    const int length = axis.orientation() == Qt::Horizontal ? width() : height();
    const int axisPixels = std::max(length - sweepMargins, 1);
    // Only every `stride`-th level gets a label.
    const std::size_t stride = 1 + (levels.levels.size() * static_cast<std::size_t>(pixelsPerLabel) /
                                    static_cast<std::size_t>(axisPixels));
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (std::size_t level = 0; level < levels.levels.size(); level += stride) {
        ticker->addTick(real(level), qt(levels.levels[level]));
    }
    axis.setScaleType(QCPAxis::stLinear);
    axis.setTicker(ticker);
    axis.setLabel(qt(levels.name));
    if (!isZoomed()) {
        axis.setRange(-0.5, real(levels.levels.size()) - 0.5);
    }
}

void SweepPlot::drawCurve(const Metric& metric) {
    const QColor colour = colourOfDeviceOf(grid_.cells.at(0).row);
    const bool isDense = grid_.cells.size() > mostMarkedPoints;
    QCPGraph* line = plot().addGraph();
    double lineWidth = 1.8 * lineScale();
    QCPScatterStyle::ScatterShape shape = QCPScatterStyle::ssCircle;
    if (isDense) {
        lineWidth = 0; // Qt's thinnest and fastest line
        shape = QCPScatterStyle::ssNone;
    }
    line->setPen(QPen(colour, lineWidth));
    line->setAntialiased(!isDense);
    line->setScatterStyle({shape, colour, colour, 6});
    auto* whiskers = new QCPErrorBars(plot().xAxis, plot().yAxis);
    whiskers->setDataPlottable(line);
    whiskers->setPen(QPen(colour));
    whiskers->setVisible(!isDense);
    double highest = 0;
    for (const SweepGrid::Cell& cell : grid_.cells) {
        const Result& row = results().rows()[cell.row];
        const double value = metric.valueOf(row).value_or(qQNaN()); // NaN breaks the line
        const Interval interval = metric.intervalOf(row).value_or(Interval{value, value});
        line->addData(real(cell.x), value);
        whiskers->addData(value - interval.low, interval.high - value);
        highest = std::fmax(highest, interval.high);
    }
    setUpMetricAxis(*plot().yAxis, metric, /*isLogarithmic=*/false);
    if (!isZoomed()) {
        setRangeFromZero(*plot().yAxis, highest * 1.12);
    }
}

void SweepPlot::drawHeatMap(const Metric& metric) {
    labelLevels(*plot().yAxis, grid_.axes[1], fontMetrics().height());
    const std::size_t columns = grid_.axes[0].levels.size();
    const std::size_t lines = grid_.axes[1].levels.size();
    if (columns * lines > mostMapCells) {
        return;
    }
    auto* map = new QCPColorMap(plot().xAxis, plot().yAxis);
    map->data()->setSize(static_cast<int>(columns), static_cast<int>(lines));
    map->data()->setRange({0, real(columns - 1)}, {0, real(lines - 1)});
    map->data()->fill(0);
    // Cells without a value stay transparent.
    map->data()->fillAlpha(0);
    map->setInterpolate(false);
    std::optional<QCPRange> range;
    for (const SweepGrid::Cell& cell : grid_.cells) {
        if (const auto value = metric.valueOf(results().rows()[cell.row])) {
            map->data()->setCell(static_cast<int>(cell.x), static_cast<int>(cell.y), *value);
            map->data()->setAlpha(static_cast<int>(cell.x), static_cast<int>(cell.y), 255);
            widenRange(range, *value);
        }
    }
    if (!range) {
        return;
    }
    QCPColorGradient gradient = speedGradient(metric.isTime());
    // The scale needs some width even if all values are equal.
    const QCPRange scale(range->lower, std::max(range->upper, range->lower * 1.001));
    map->setGradient(gradient);
    map->setDataRange(scale);
    // In place of a colour scale, the legend shows the colours of the lowest and the highest value.
    for (const double end : {range->lower, range->upper}) {
        addBarToLegend(gradient.color(end, scale), QString("%1 %2").arg(qt(formatRounded(end)), metric.unit));
    }
    // Write each value into its cell, if the cells have room for that.
    showsValues_ = real(columns) * fontMetrics().horizontalAdvance("0.00000") < width() - sweepMargins &&
                   real(lines) * fontMetrics().height() < height() - sweepMargins;
    if (!showsValues_) {
        return;
    }
    for (const SweepGrid::Cell& cell : grid_.cells) {
        if (const auto value = metric.valueOf(results().rows()[cell.row])) {
            addText(qt(formatRounded(*value)), inkOn(gradient.color(*value, scale)), Qt::AlignCenter)
                ->position->setCoords(real(cell.x), real(cell.y));
        }
    }
}

void SweepPlot::markCells(const Metric& metric) {
    // In a curve's plot, the jobs without a time go in a strip along the bottom, which has an axis of its
    // own. In a heat map they stay in their cells.
    QCPAxis* untimedAxis = isHeatMap() ? plot().yAxis : plot().yAxis2;
    QVector<QCPGraphData> failed;
    QVector<QCPGraphData> refused;
    for (const SweepGrid::Cell& cell : grid_.cells) {
        const Result& row = results().rows()[cell.row];
        const auto value = metric.valueOf(row);
        double y = value.value_or(failureStrip);
        if (isHeatMap()) {
            y = real(cell.y);
        }
        addHoverPoint(real(cell.x), value ? plot().yAxis : untimedAxis, y, cell.row);
        if (isMeasured(row.status)) {
            continue;
        }
        if (isFailure(row.status)) {
            failed.append({real(cell.x), y});
        } else {
            refused.append({real(cell.x), y});
        }
    }
    QCPGraph* failures = addFailureMarks(/*areRefusals=*/false, untimedAxis);
    failures->data()->set(failed, /*alreadySorted=*/true);
    addToLegendIfUsed(failures, "failed");
    QCPGraph* refusals = addFailureMarks(/*areRefusals=*/true, untimedAxis);
    refusals->data()->set(refused, /*alreadySorted=*/true);
    addToLegendIfUsed(refusals, "refused");
    if (grid_.best) {
        markBest(*grid_.best, metric);
    }
}

void SweepPlot::markBest(const SweepGrid::Cell& cell, const Metric& metric) {
    const Result& row = results().rows()[cell.row];
    const QPen ring(QColor(0xD55E00), 2.5); // vermilion, which the heat map's colours do not include
    QCPGraph* best = addMarks({QCPScatterStyle::ssCircle, ring, Qt::NoBrush, 12});
    addToLegend(best, row.tuning == TuningRole::Winner ? "winner" : "fastest");
    if (!isHeatMap()) {
        best->addData(real(cell.x), metric.valueOf(row).value_or(qQNaN()));
        return;
    }
    // In a heat map the ring is an ellipse that nearly fills the cell, which is one unit wide and high.
    auto* outline = new QCPItemEllipse(&plot());
    outline->topLeft->setCoords(real(cell.x) - 0.46, real(cell.y) + 0.46);
    outline->bottomRight->setCoords(real(cell.x) + 0.46, real(cell.y) - 0.46);
    outline->setPen(ring);
    // Also mark a dense heat map with a fixed-size ring, since one the size of a cell would be too small.
    if (grid_.cells.size() > mostMarkedPoints) {
        best->addData(real(cell.x), real(cell.y));
    }
}

// In a heat map, the selection frame must be large enough to surround the cell's value.
QSizeF SweepPlot::selectionSize() const {
    if (isHeatMap() && showsValues_) {
        return fontMetrics().size(/*flags=*/0, "0.00000") + QSize(4, 4);
    }
    return PlotView::selectionSize();
}

std::optional<std::size_t> SweepPlot::rowAt(QPointF position) const {
    if (!isHeatMap()) {
        return PlotView::rowAt(position);
    }
    const double x = std::round(plot().xAxis->pixelToCoord(position.x()));
    const double y = std::round(plot().yAxis->pixelToCoord(position.y()));
    const auto cell = std::ranges::find_if(
        grid_.cells, [&](const SweepGrid::Cell& each) { return real(each.x) == x && real(each.y) == y; });
    if (cell == grid_.cells.end() || isEmpty()) {
        return std::nullopt;
    }
    return cell->row;
}

} // namespace kernelscope

#include "moc_sweep_plot.cpp"
