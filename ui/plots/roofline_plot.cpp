#include "plots/roofline_plot.hpp"

#include "analysis/device_names.hpp"
#include "plots/data_range.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <qcustomplot.h>
#include <ranges>

namespace kernelscope {
namespace {

constexpr std::size_t mostPoints = 120;

/// Whether there is a value, and a logarithmic axis can show it.
bool isPlottable(const std::optional<double>& value) {
    return value > 1e-20 && value < 1e20;
}

/// What counts as one kernel: the case, the variant, the source and the element type.
using KernelKey = std::tuple<std::string, std::string, std::string, ElementType>;

KernelKey kernelOf(const Result& row) {
    // `auto` picks other variants on other devices, but users compare it as one kernel.
    return {row.caseName, row.automatic.variant ? automaticVariant : row.variant, row.source, row.type};
}

/// Returns the fastest row at the largest size, for each kernel and device. The set is in row order, so that
/// colours are assigned in the same order as on the Curves tab.
std::set<std::size_t> pointsOf(const ShownRows& results, const PlotChoice& choice) {
    // The best row so far, by kernel and device.
    std::map<std::pair<KernelKey, std::size_t>, std::size_t> points;
    for (const Series& series : results.series().series()) {
        const std::size_t rowIndex = series.rowBySize.rbegin()->second;
        const Result& row = results.rows()[rowIndex];
        const bool hasPoint =
            isMeasured(row.status) && isPlottable(row.gbPerS) && row.flops > 0U && row.bytes > 0U;
        if (choice.shows(series) && hasPoint && points.size() < mostPoints) {
            std::size_t& best = points.try_emplace({kernelOf(row), series.device}, rowIndex).first->second;
            const Result& bestRow = results.rows()[best];
            if (std::tie(row.size, row.gbPerS) > std::tie(bestRow.size, bestRow.gbPerS)) {
                best = rowIndex;
            }
        }
    }
    const auto rows = points | std::views::values;
    return {rows.begin(), rows.end()};
}

} // namespace

RooflinePlot::RooflinePlot(const ShownRows& results) : PlotView(results) {
    // These two metrics only give the axes their titles and units, so they name no field of a row.
    setUpMetricAxis(*plot().xAxis, {"Arithmetic intensity", "operations a byte", nullptr},
                    /*isLogarithmic=*/true);
    setUpMetricAxis(*plot().yAxis, {"Rate", "Gop/s", nullptr}, /*isLogarithmic=*/true);
}

QString RooflinePlot::emptyHint() const {
    return "A roofline shows whether memory or arithmetic bounds a kernel.\nPress Portrait, and run.";
}

// Draws the kernels' points, then a roof for each device, and last the labels, whose places depend on the
// axes' ranges.
void RooflinePlot::draw(const PlotChoice& choice) {
    const std::vector<Roof> roofs = roofsOf(results());
    const bool hasSeveralDevices = roofs.size() > 1 || results().series().hasSeveralDevices();
    std::map<KernelKey, std::size_t> styleIndices;
    std::vector<PointLabel> labels;
    // The ranges that the axes must cover. The intensities start from a range that is always shown.
    QCPRange intensities(0.1, 30);
    std::optional<QCPRange> rates;
    for (const std::size_t rowIndex : pointsOf(results(), choice)) {
        const Result& row = results().rows()[rowIndex];
        const double intensity =
            static_cast<double>(row.flops.value_or(0)) / static_cast<double>(row.bytes.value_or(1));
        const double rate = intensity * row.gbPerS.value_or(0);
        const auto [entry, isNew] = styleIndices.emplace(kernelOf(row), styleIndices.size());
        const QColor colour =
            hasSeveralDevices ? colourOfDeviceOf(rowIndex) : seriesColour(entry->second, palette());
        QCPGraph* point = addMarks(pointStyleOf(entry->second, colour, /*size=*/9));
        point->addData(intensity, rate);
        if (isNew && hasSeveralDevices) {
            addToLegend(addMarks(pointStyleOf(entry->second, palette().color(QPalette::Text), /*size=*/7)),
                        labelOf(rowIndex));
        } else if (isNew) {
            labels.push_back({point, {intensity, rate}, labelOf(rowIndex)});
        }
        addHoverPoint(intensity, plot().yAxis, rate, rowIndex);
        intensities.expand(intensity);
        widenRange(rates, rate);
    }
    hasRoof_ = !roofs.empty();
    for (const Roof& roof : roofs) {
        drawRoof(roof, /*isAlone=*/roofs.size() == 1);
        // Keep both ends of the roof in view.
        const double gbPerS = roof.memory.value;
        widenRange(rates, gbPerS * intensities.lower);
        widenRange(rates, roof.gflops.value_or(gbPerS * intensities.upper));
        // Show the roof up to ten times the intensity at its ridge, where the slope meets the peak rate.
        // Without a known peak, this only asks for an intensity of 10.
        intensities.expand(10 * roof.gflops.value_or(gbPerS) / gbPerS);
    }
    if (roofs.size() == 1) {
        drawFurtherRoofs(roofs.front(), intensities, rates);
    }
    const auto lacking = std::ranges::find_if(roofs, [](const Roof& roof) { return !roof.gflops; });
    if (lacking != roofs.end()) {
        setNote(qt(
            fmt::format("A portrait of {} adds its arithmetic peak, where the slope ends.", lacking->title)));
    } else if (!styleIndices.empty()) {
        setNote("Each point is a kernel at its largest size and its best.");
    }
    if (!isZoomed()) {
        const QCPRange shown = rates.value_or(QCPRange(1, 1000));
        plot().xAxis->setRange(intensities.lower / 2, intensities.upper * 2);
        plot().yAxis->setRange(shown.lower / 2.5, shown.upper * 2.5);
    }
    if (roofs.size() == 1) {
        labelRegions(roofs.front());
    }
    labelPoints(std::move(labels));
}

QString RooflinePlot::labelOf(std::size_t row) const {
    const SeriesSet& set = results().series();
    const auto series = std::ranges::find(set.series(), row,
                                          [](const Series& each) { return each.rowBySize.rbegin()->second; });
    return fontMetrics().elidedText(qt(set.configurationLabel(series->configuration)), Qt::ElideMiddle,
                                    width() / 3);
}

// Memory-bound kernels lie close together, so the labels stand in a column to their right, each joined to its
// point by a line. If the column would be too tall, the labels go into the legend instead.
void RooflinePlot::labelPoints(std::vector<PointLabel> labels) {
    // Lengths and positions here are fractions of the plot area, measured from its top left corner. That area
    // is about 100 pixels less high than the widget.
    const double labelHeight = (fontMetrics().height() + 2.0) / std::max(height() - 100, 1);
    if (real(labels.size()) * labelHeight > 0.6) {
        for (const PointLabel& label : labels) {
            addToLegend(label.point, label.text);
        }
        return;
    }
    // Where a value lies on a logarithmic axis, from 0 at its lower end to 1 at its upper.
    const auto fractionAlong = [](const QCPAxis* axis, double value) {
        return std::log(value / axis->range().lower) / std::log(axis->range().upper / axis->range().lower);
    };
    // The labels go from the highest point down, and their column starts a little right of the rightmost
    // point.
    std::ranges::sort(labels, std::greater(), [](const PointLabel& label) { return label.place.y(); });
    double columnLeft = 0;
    for (const PointLabel& label : labels) {
        columnLeft = std::max(columnLeft, fractionAlong(plot().xAxis, label.place.x()) + 0.07);
    }
    double top = -labelHeight;
    std::size_t labelsBelow = labels.size();
    for (const PointLabel& label : labels) {
        --labelsBelow;
        // Put the label level with its point, if that is below the previous label and leaves room for the
        // rest.
        const double wanted = std::max(top + labelHeight, 1 - fractionAlong(plot().yAxis, label.place.y()));
        constexpr double columnBottom = 0.92; // The texts of labelRegions() lie below this.
        top = std::min(wanted, columnBottom - (real(labelsBelow) * labelHeight));
        const QColor colour = label.point->scatterStyle().brush().color();
        QCPItemText* text =
            addText(label.text, palette().color(QPalette::Text), Qt::AlignLeft | Qt::AlignVCenter);
        text->position->setType(QCPItemPosition::ptAxisRectRatio);
        // The limit leaves room for a label, which labelOf() cuts to a third of the width.
        text->position->setCoords(std::min(columnLeft, 0.62), top);
        auto* leader = new QCPItemLine(&plot());
        leader->setPen(QPen(colour));
        leader->start->setCoords(label.place);
        leader->end->setParentAnchor(text->left);
    }
}

void RooflinePlot::labelRegions(const Roof& roof) {
    const QColor ink = toneColour(Tone::Neutral, palette());
    const auto writeAtBottom = [&](const QString& name, double x, Qt::AlignmentFlag side) {
        QCPItemText* text = addText(name, ink, side | Qt::AlignBottom);
        text->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
        text->position->setCoords(x, 1);
    };
    if (!roof.gflops) {
        writeAtBottom("bound by memory", plot().xAxis->range().upper, Qt::AlignRight);
        return;
    }
    const double ridge = *roof.gflops / roof.memory.value;
    auto* border = new QCPItemLine(&plot());
    border->setPen(QPen(ink, 1, Qt::DotLine));
    border->start->setCoords(ridge, *roof.gflops);
    border->end->setTypeY(QCPItemPosition::ptAxisRectRatio);
    border->end->setCoords(ridge, 1);
    writeAtBottom("← bound by memory", ridge, Qt::AlignRight);
    writeAtBottom("by arithmetic →", ridge, Qt::AlignLeft);
}

void RooflinePlot::drawRoof(const Roof& roof, bool isAlone) {
    const double gbPerS = roof.memory.value;
    QCPGraph* line = plot().addGraph();
    line->setPen(QPen(deviceColour(roof.key, palette()), 2 * lineScale()));
    // Without a known peak, the ridge is put far outside the view, so that only the slope shows.
    const double ridge = roof.gflops.value_or(gbPerS * 1e6) / gbPerS;
    // The roof is a line through three points: far to the left, the ridge, and far to the right.
    for (const double intensity : {1e-6, ridge, 1e7}) {
        line->addData(intensity, gbPerS * std::min(intensity, ridge));
    }
    const QString title = fontMetrics().elidedText(qt(roof.title), Qt::ElideRight, 190);
    const QString slope = qt(roof.memory.name + ' ' + formatQuantity(gbPerS, "GB/s"));
    const QString peak = qt("f32 " + formatQuantity(roof.gflops.value_or(0), "GFLOP/s"));
    if (!isAlone) {
        addToLegend(line, title + ": " + slope + (roof.gflops ? ", " + peak : ""));
        return;
    }
    addToLegend(line, title + ": " + slope);
    if (roof.gflops) {
        addText(peak, palette().color(QPalette::Text), Qt::AlignLeft | Qt::AlignBottom)
            ->position->setCoords(ridge, *roof.gflops);
    }
}

void RooflinePlot::drawFurtherRoofs(const Roof& roof, QCPRange& intensities, std::optional<QCPRange>& rates) {
    if (!roof.gflops) {
        return;
    }
    const QColor ink = toneColour(Tone::Neutral, palette());
    std::size_t count = 0;
    for (const Roof::Limit& cache : roof.caches) {
        ++count;
        QCPGraph* line = plot().addGraph();
        line->setPen(QPen(deviceColour(roof.key, palette()), 1, dashesOf(count)));
        line->addData(1e-6, 1e-6 * cache.value);
        line->addData(*roof.gflops / cache.value, *roof.gflops);
        line->addData(std::max(*roof.gflops / roof.memory.value, *roof.gflops / cache.value), *roof.gflops);
        addToLegend(line, qt(cache.name + ' ' + formatQuantity(cache.value, "GB/s")));
    }
    count = 0;
    for (const Roof::Limit& type : roof.otherTypes) {
        ++count;
        QCPGraph* line = plot().addGraph();
        line->setPen(QPen(ink, 1, dashesOf(count)));
        // A type that is faster than f32 also continues the memory's slope.
        const double ridge = type.value / roof.memory.value;
        line->addData(std::min(type.value, *roof.gflops) / roof.memory.value,
                      std::min(type.value, *roof.gflops));
        line->addData(ridge, type.value);
        line->addData(1e7, type.value);
        addToLegend(line, qt(type.name + ' ' + formatQuantity(type.value, "Gop/s")));
        intensities.expand(3 * ridge);
        widenRange(rates, type.value);
    }
}

} // namespace kernelscope
