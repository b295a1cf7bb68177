#include "plots/mismatch_plots.hpp"

#include "plots/data_range.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <qcustomplot.h>

namespace kernelscope {
namespace {

/// Draws the work-group boundaries among the `count` elements from index `first`, and returns an empty graph
/// for the legend. Returns null if the boundaries are unknown, or too many to tell apart.
QCPGraph* addGroupBoundaries(QCustomPlot& plot, const MismatchMap& map, std::uint64_t first,
                             std::uint64_t count, const QColor& ink) {
    constexpr std::uint64_t mostBoundaries = 70;
    if (map.groupSpan == 0 || count / map.groupSpan > mostBoundaries) {
        return nullptr;
    }
    const QPen pen(ink, 1, Qt::DotLine);
    // `groupSpan` is the number of consecutive elements that one work-group writes. Each line goes half an
    // index before a group's first element.
    for (std::uint64_t index = roundUp(first, map.groupSpan); index - first <= count;
         index += map.groupSpan) {
        auto* line = new QCPItemStraightLine(&plot);
        line->point1->setCoords(static_cast<double>(index) - 0.5, 0);
        line->point2->setCoords(static_cast<double>(index) - 0.5, 1);
        line->setPen(pen);
    }
    QCPGraph* legendIcon = plot.addGraph();
    legendIcon->setPen(pen);
    return legendIcon;
}

void setUpIndexAxis(QCPAxis& axis, const QString& label) {
    axis.setLabel(label);
    axis.grid()->setVisible(false);
    axis.ticker()->setTickCount(2);
    axis.setNumberFormat("f");
    axis.setNumberPrecision(0);
}

} // namespace

bool MismatchValuesPlot::drawResult(const Result& row) {
    if (!row.mismatch) {
        return false;
    }
    const MismatchMap& map = *row.mismatch;
    // The hidden right axis holds the marks that have no value to be placed by, along the bottom and the top.
    plot().yAxis2->setRange(0, 1);
    QCPGraph* expected = addMarks({QCPScatterStyle::ssCircle, seriesColour(0, palette()), 5});
    QCPGraph* actual =
        addMarks({QCPScatterStyle::ssCross, QPen(toneColour(Tone::Bad, palette()), 1.5), Qt::NoBrush, 6});
    QCPGraph* unwritten = addMarks({QCPScatterStyle::ssSquare, toneColour(Tone::Neutral, palette()),
                                    toneColour(Tone::Neutral, palette()), 5},
                                   plot().yAxis2);
    QCPGraph* offScale =
        addMarks({QCPScatterStyle::ssTriangle, toneColour(Tone::Bad, palette()), 7}, plot().yAxis2);
    std::optional<QCPRange> range;
    // A NaN or a huge value would ruin the scale, so it gets a mark along the top instead.
    const auto addValue = [&](QCPGraph* graph, double x, double value) {
        if (std::abs(value) < 1e100) {
            graph->addData(x, value);
            widenRange(range, value);
        } else {
            offScale->addData(x, 1 - failureStrip); // `failureStrip` is a small fraction of the height
        }
    };
    // The map keeps a window of the output, which starts at the index `windowFirst`. For each element in it,
    // `marks` says whether it is right, differs, or is missing because the kernel never wrote it.
    for (std::size_t index = 0; index < map.marks.size(); ++index) {
        const auto x = static_cast<double>(map.windowFirst + index);
        addValue(expected, x, map.expected[index]);
        if (map.marks[index] == MismatchMap::differs) {
            addValue(actual, x, map.actual[index]);
        } else if (map.marks[index] == MismatchMap::missing) {
            unwritten->addData(x, failureStrip);
        }
    }
    addToLegend(expected, "expected");
    addToLegendIfUsed(actual, "actual, if wrong");
    addToLegendIfUsed(unwritten, "never written");
    addToLegendIfUsed(offScale, "NaN or infinite");
    if (QCPGraph* legendIcon = addGroupBoundaries(plot(), map, map.windowFirst, map.marks.size(),
                                                  palette().color(QPalette::Text))) {
        addToLegend(legendIcon, "group boundary");
    }
    setUpIndexAxis(*plot().xAxis, "Index, near the first");
    plot().yAxis->setLabel("Value");
    if (!isZoomed()) {
        const QCPRange values = range.value_or(QCPRange(0, 1));
        // The last two terms give the axis some height if all values are equal, or all are 0.
        const double margin = std::max({0.12 * values.size(), 1e-6 * std::abs(values.upper), 1e-30});
        const auto first = static_cast<double>(map.windowFirst);
        plot().xAxis->setRange(first - 2, first + static_cast<double>(map.marks.size()) + 1);
        plot().yAxis->setRange(values.lower - margin, values.upper + margin);
    }
    return true;
}

bool MismatchPlacesPlot::drawResult(const Result& row) {
    if (!row.mismatch) {
        return false;
    }
    const MismatchMap& map = *row.mismatch;
    const auto binWidth = static_cast<double>(map.binWidth);
    // The map divides the whole output into bins of `binWidth` elements, and counts the wrong and the
    // unwritten ones in each. A bin gets two stacked bars, for the percentage of each kind.
    QCPBars* below = nullptr;
    double highest = 0; // of the stacks, in percent
    for (const auto& [counts, name, tone] :
         {std::tuple(&map.wrong, "wrong", Tone::Bad), {&map.unwritten, "never written", Tone::Neutral}}) {
        auto* bars = new QCPBars(plot().xAxis, plot().yAxis);
        std::uint64_t total = 0;
        for (std::size_t bin = 0; bin < counts->size(); ++bin) {
            // The last bin may be shorter than the others.
            const double elementsInBin = std::clamp(
                static_cast<double>(map.size) - (static_cast<double>(bin) * binWidth), 1.0, binWidth);
            if ((*counts)[bin] > 0) {
                // Element i is drawn at i, so a bin starts half an index before its first element.
                const double binMiddle = ((static_cast<double>(bin) + 0.5) * binWidth) - 0.5;
                bars->addData(binMiddle, 100 * static_cast<double>((*counts)[bin]) / elementsInBin);
            }
            highest = std::max(highest, 100 * static_cast<double>(map.wrong[bin] + map.unwritten[bin]) /
                                            elementsInBin);
            total += (*counts)[bin];
        }
        bars->setWidth(binWidth);
        bars->setPen(QPen(toneColour(tone, palette())));
        bars->setBrush(toneColour(tone, palette()));
        bars->moveAbove(below);
        below = bars;
        addToLegend(bars, QString("%1 %2").arg(total).arg(name));
    }
    addGroupBoundaries(plot(), map, 0, map.size, palette().color(QPalette::Text));
    setUpIndexAxis(*plot().xAxis, "Index, over all");
    plot().yAxis->setLabel("Share of the elements (%)");
    if (!isZoomed()) {
        plot().xAxis->setRange(-0.5 - binWidth, static_cast<double>(map.size) + binWidth);
        plot().yAxis->setRange(0, std::max(highest * 1.05, 1e-9));
    }
    return true;
}

} // namespace kernelscope
