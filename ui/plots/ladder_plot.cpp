#include "plots/ladder_plot.hpp"

#include "analysis/ladder.hpp"
#include "cases/catalogue.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <qcustomplot.h>

namespace kernelscope {
namespace {

struct LadderStep {
    const Variant* variant;
    std::size_t row;
};

/// Returns each variant's latest row with the same settings and device as `latestRow`, in the case's order of
/// variants. `candidates` are the rows to search, the newest first. deviceOf() gives the rows of each run or
/// results file a device number of their own, so a ladder never mixes them.
std::vector<LadderStep> ladderContaining(std::size_t latestRow, std::span<const std::size_t> candidates,
                                         const ShownRows& results) {
    const Result& latest = results.rows()[latestRow];
    const auto builtInCase = std::ranges::find(allCases(), latest.caseName, &BuiltInCase::name);
    if (builtInCase == allCases().end()) {
        return {};
    }
    std::vector<LadderStep> steps;
    for (const Variant& variant : (*builtInCase)->facts().variants) {
        const auto row = std::ranges::find_if(candidates, [&](std::size_t index) {
            const Result& each = results.rows()[index];
            return each.variant == variant.name && each.status != Status::Unsupported &&
                   results.series().deviceOf(index) == results.series().deviceOf(latestRow) &&
                   areStepsOfOneLadder(each, latest);
        });
        if (row != candidates.end()) {
            steps.push_back({&variant, *row});
        }
    }
    return steps;
}

/// Returns the steps of the newest ladder that has at least two, or none.
std::vector<LadderStep> latestLadder(const ShownRows& results, std::vector<std::size_t> newestFirst) {
    // The rows that a tuning search has measured, even its winner, are not steps of a ladder.
    std::erase_if(newestFirst, [&](std::size_t row) { return results.rows()[row].isOfSearch(); });
    // To keep the window responsive, only the newest `mostStartRows` rows are tried as a step of a ladder,
    // and its other steps are sought among the newest `mostSearched`. A ladder is seldom buried in a large
    // sweep.
    constexpr std::size_t mostStartRows = 100;
    constexpr std::size_t mostSearched = 2000;
    const std::span candidates = std::span(newestFirst).first(std::min(newestFirst.size(), mostSearched));
    for (const std::size_t row : candidates.first(std::min(candidates.size(), mostStartRows))) {
        if (auto steps = ladderContaining(row, candidates, results); steps.size() > 1) {
            return steps;
        }
    }
    return {};
}

/// The gain as it follows a bar's value, such as "    ×1.25". Empty if there is no gain to show.
QString gainSuffix(const Gain& gain) {
    if (gain.factor > 0) {
        const int decimals = gain.factor < 10 ? 2 : 0;
        return "    " + qt(gain.text(decimals));
    }
    return "";
}

/// The width in pixels of the longest label on the vertical axis, which is a number and a variant's name.
int widestName(const std::vector<LadderStep>& steps, const QFontMetrics& font) {
    int widest = 0;
    for (const LadderStep& step : steps) {
        widest = std::max(widest, font.horizontalAdvance("0. " + qt(step.variant->name)));
    }
    return widest;
}

} // namespace

LadderPlot::LadderPlot(const ShownRows& results) : PlotView(results) {
    arrangeForBars();
}

QString LadderPlot::emptyHint() const {
    return "A ladder shows what each variant gains over the one before.\nTick a case, and press Run ladder.";
}

// Draws the newest ladder at the chosen size: for each step a bar with its gain, and a description. Then it
// adds the legend and the note, and fits the axes.
void LadderPlot::draw(const PlotChoice& choice) {
    setUpMetricAxis(*plot().xAxis, *choice.metric, /*isLogarithmic=*/false);
    const std::vector<LadderStep> steps = latestLadder(results(), rowsAtChosenSize());
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    const Result* lastMeasured = nullptr;
    double longest = 0;
    int stepCount = 0;
    bool isUnsteady = false; // Some gain might be quite different in another run.
    const int descriptionWidth = width() - widestName(steps, fontMetrics()) - (2 * fontMetrics().height());
    for (const auto& [variant, rowIndex] : steps) {
        const Result& row = results().rows()[rowIndex];
        // The gain is over the nearest earlier step that has a time, which skips any that failed.
        Gain gain = Gain();
        if (lastMeasured != nullptr) {
            gain = gainOver(*lastMeasured, row).value_or(Gain());
        }
        if (gain.isUnsteady) {
            isUnsteady = true;
        }
        // Each step takes one unit of the vertical axis, with the bar in its upper half and the description
        // below.
        const double position = stepCount - 0.2;
        ++stepCount;
        ticker->addTick(position, QString("%1. %2").arg(stepCount).arg(qt(variant->name)));
        // A step that loses more than 2% is paler. A factor of 0 means that there is no gain to
        // show.
        const bool isSlower = gain.factor > 0 && gain.factor < 0.98;
        const QColor colour =
            tinted(palette().color(QPalette::Base), colourOfDeviceOf(rowIndex), isSlower ? 0.4F : 1.0F);
        const double length =
            drawBar(rowIndex, *choice.metric, position, /*thickness=*/0.42, colour, gainSuffix(gain));
        longest = std::max(longest, length);
        // Show only the description's first sentence. A second one says which devices the variant suits.
        const QString firstSentence =
            qt(variant->description).section(". ", 0, 0, QString::SectionIncludeTrailingSep);
        const QString description =
            fontMetrics().elidedText(firstSentence.trimmed(), Qt::ElideRight, descriptionWidth);
        addText(description, toneColour(Tone::Neutral, palette()), Qt::AlignLeft | Qt::AlignVCenter)
            ->position->setCoords(0, position + 0.43);
        if (isMeasured(row.status)) {
            lastMeasured = &row;
        }
    }

    // A step needs 2.2 lines of text. About 105 pixels go to the axis, the legend and the note.
    const double stepsThatFit = std::max(std::floor((height() - 105) / (2.2 * fontMetrics().height())), 1.0);
    if (!steps.empty()) {
        const Result& first = results().rows()[steps.front().row];
        plot().xAxis->setLabel(
            plot().xAxis->label() +
            qt(fmt::format(" of {} at {} {}", first.caseName, formatCount(first.size), nameOf(first.type))));
        addBarToLegend(colourOfDeviceOf(steps.front().row), deviceLabelOf(steps.front().row, width() - 90));
        QString note = "× is the gain over the step before.";
        if (isUnsteady) {
            note += QString(" %1 is uncertain.").arg(unsteadyMark);
        }
        if (stepCount > stepsThatFit) {
            note += " Drag for more.";
        }
        setNote(note);
    }
    // The axis runs past the longest bar, so that the value and the gain after that bar fit. The bars' width
    // is not known before the layout, so it is estimated as 55% of the widget's.
    const double stretchForLabels =
        1 + (fontMetrics().horizontalAdvance("0.000 GB/s    ~×0.00") / (0.55 * width()));
    setRangeFromZero(*plot().xAxis, longest * stretchForLabels);
    plot().yAxis->setTicker(ticker);
    if (!isZoomed()) {
        // The view has room for five steps if they fit, so that a few bars do not grow thick.
        plot().yAxis->setRange(-0.55, std::min(std::max<double>(stepCount, 5), stepsThatFit) - 0.5);
    }
}

} // namespace kernelscope
