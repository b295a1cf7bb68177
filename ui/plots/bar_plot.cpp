#include "plots/bar_plot.hpp"

#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <qcustomplot.h>

namespace kernelscope {
namespace {

/// Configurations past this many are not drawn.
constexpr std::size_t mostLines = 300;

} // namespace

BarPlot::BarPlot(const ShownRows& results) : PlotView(results) {
    arrangeForBars();
}

// Collects the rows at the chosen size, draws them line by line, and then fits the axes to the bars.
void BarPlot::draw(const PlotChoice& choice) {
    setUpMetricAxis(*plot().xAxis, *choice.metric, /*isLogarithmic=*/false);
    // The row of each bar, by configuration and then by device. A series holds the rows of one configuration
    // on one device, so it gives at most one bar.
    std::map<std::size_t, std::map<std::size_t, std::size_t>> rowsByConfiguration;
    std::set<std::size_t> devices;
    std::size_t barsInALine = 1; // in the line that has the most
    // A built-in case's size counts elements. A job file's can be anything, such as the width of a matrix.
    bool isSizeInElements = true;
    for (const Series& series : results().series().series()) {
        const auto entry = series.rowBySize.find(choice.size.value_or(0));
        if (!choice.shows(series) || entry == series.rowBySize.end()) {
            continue;
        }
        const std::size_t row = entry->second;
        // Of a tuning search's many candidates, only the winner gets a bar.
        if (!results().rows()[row].isNonWinningSearchRow()) {
            rowsByConfiguration[series.configuration][series.device] = row;
            devices.insert(series.device);
            if (results().rows()[row].isFromJobFile) {
                isSizeInElements = false;
            }
            barsInALine = std::max(barsInALine, rowsByConfiguration[series.configuration].size());
        }
    }

    // Each tick of the vertical axis labels a line with its configuration.
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    // Lines are one unit apart on the vertical axis. Their bars share 0.8 of that, and the rest is a gap.
    const double thickness = 0.8 / real(barsInALine);
    double longest = 0;
    double line = 0;
    double selectedLine = 0;
    for (const auto& [configuration, rows] : rowsByConfiguration) {
        if (line >= mostLines) {
            break;
        }
        ticker->addTick(line,
                        fontMetrics().elidedText(qt(results().series().configurationLabel(configuration)),
                                                 Qt::ElideMiddle, width() * 2 / 5));
        // The line's bars are centred on it. The position starts one bar early, since the loop advances it
        // first.
        double position = line - (real(rows.size() + 1) * thickness / 2);
        for (const auto& [device, row] : rows) {
            if (row == choice.row) {
                selectedLine = line;
            }
            position += thickness;
            const double length = drawBar(row, *choice.metric, position, thickness, colourOf(device));
            longest = std::max(longest, length);
        }
        ++line;
    }

    const std::vector<std::string> deviceLabels = results().series().deviceLabels();
    for (const std::size_t device : devices) {
        addBarToLegend(colourOf(device), qt(deviceLabels[device]));
    }

    // Show only as many lines as leave each bar three quarters of the font's height, for its value. About 95
    // pixels go to the axis and the legend. The user can drag to see the rest.
    const double linesThatFit =
        std::max(std::floor((height() - 95) * thickness / (0.75 * fontMetrics().height())), 1.0);
    if (choice.size) {
        const QString where = isSizeInElements ? " at %1 elements" : " at size %1";
        plot().xAxis->setLabel(plot().xAxis->label() + where.arg(qt(formatCount(*choice.size))));
    }
    if (const std::size_t lines = rowsByConfiguration.size(); static_cast<double>(lines) > linesThatFit) {
        if (lines > mostLines) {
            setNote(QString("Drag for the first %1.").arg(mostLines));
        } else {
            setNote(QString("Drag for all %1.").arg(lines));
        }
    }
    // The axis runs past the longest bar, so that the value after that bar fits. The bars' width is not known
    // before the layout, so it is estimated as 35% of the widget's.
    const double stretchForLabels = 1 + (fontMetrics().horizontalAdvance("0.0000 GB/s") / (0.35 * width()));
    setRangeFromZero(*plot().xAxis, longest * stretchForLabels);
    plot().yAxis->setTicker(ticker);
    if (!isZoomed()) {
        // Scroll just far enough to show the selected row's line. The view has a margin of 0.6 beyond the
        // first and the last line, and room for four lines if they fit, so that a few bars do not grow thick.
        const double first = std::max(selectedLine + 1 - linesThatFit, 0.0);
        const double linesInView = std::min(std::max(line, 4.0), linesThatFit);
        plot().yAxis->setRange(first - 0.6, first + linesInView - 0.4);
    }
}

} // namespace kernelscope
