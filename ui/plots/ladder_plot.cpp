#include "plots/ladder_plot.hpp"

#include "analysis/ladder.hpp"
#include "cases/catalogue.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <qcustomplot.h>

namespace kernelscope {
namespace {

struct Rung {
    const Variant* variant;
    std::size_t row;
};

/// Returns each variant's latest row with the same problem, device and file as `latestRow`.
std::vector<Rung> rungsBeside(std::size_t latestRow, std::span<const std::size_t> candidates,
                              const ShownRows& results) {
    const Result& latest = results.rows()[latestRow];
    const auto builtInCase = std::ranges::find(allCases(), latest.caseName, &BuiltInCase::name);
    if (builtInCase == allCases().end()) {
        return {};
    }
    std::vector<Rung> rungs;
    for (const Variant& variant : (*builtInCase)->facts().variants) {
        const auto row = std::ranges::find_if(candidates, [&](std::size_t index) {
            const Result& each = results.rows()[index];
            return each.variant == variant.name && each.status != Status::Unsupported &&
                   results.series().deviceOf(index) == results.series().deviceOf(latestRow) &&
                   areStepsOfOneLadder(each, latest);
        });
        if (row != candidates.end()) {
            rungs.push_back({&variant, *row});
        }
    }
    return rungs;
}

std::vector<Rung> latestLadder(const ShownRows& results, std::vector<std::size_t> newestFirst) {
    std::erase_if(newestFirst, [&](std::size_t row) { return results.rows()[row].isOfSearch(); });
    // Limit the search to keep the window responsive. A ladder is seldom buried in a large sweep.
    constexpr std::size_t mostTried = 100;
    constexpr std::size_t mostSearched = 2000;
    const std::span candidates = std::span(newestFirst).first(std::min(newestFirst.size(), mostSearched));
    for (const std::size_t row : candidates.first(std::min(candidates.size(), mostTried))) {
        if (auto rungs = rungsBeside(row, candidates, results); rungs.size() > 1) {
            return rungs;
        }
    }
    return {};
}

int widestName(const std::vector<Rung>& rungs, const QFontMetrics& font) {
    int widest = 0;
    for (const Rung& rung : rungs) {
        widest = std::max(widest, font.horizontalAdvance("0. " + qt(rung.variant->name)));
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

void LadderPlot::draw(const PlotChoice& choice) {
    setUpMetricAxis(*plot().xAxis, *choice.metric, false);
    const std::vector<Rung> rungs = latestLadder(results(), rowsAtChosenSize());
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    const Result* below = nullptr;
    double longest = 0;
    int step = 0;
    bool isUnsteady = false;
    const int roomForIdeas = width() - widestName(rungs, fontMetrics()) - (2 * fontMetrics().height());
    for (const auto& [variant, rowIndex] : rungs) {
        const Result& row = results().rows()[rowIndex];
        const Gain gain = below != nullptr ? gainOver(*below, row).value_or(Gain()) : Gain();
        const QString note = gain.factor > 0 ? "    " + qt(gain.text(gain.factor < 10 ? 2 : 0)) : "";
        isUnsteady = isUnsteady || gain.isUnsteady;
        const double position = step++ - 0.2;
        ticker->addTick(position, QString("%1. %2").arg(step).arg(qt(variant->name)));
        longest = std::max(
            longest, drawBar(rowIndex, *choice.metric, position, 0.42,
                             seriesColour(gain.factor > 0 && gain.factor < 0.98 ? 1 : 0, palette()), note));
        // A second sentence only says whom the variant suits.
        const QString idea = qt(variant->description).section(". ", 0, 0, QString::SectionIncludeTrailingSep);
        const QString lesson = fontMetrics().elidedText(idea.trimmed(), Qt::ElideRight, roomForIdeas);
        addText(lesson, toneColour(Tone::Neutral, palette()), Qt::AlignLeft | Qt::AlignVCenter)
            ->position->setCoords(0, position + 0.43);
        below = isMeasured(row.status) ? &row : below;
    }

    const double stepsThatFit = std::max(std::floor((height() - 105) / (2.2 * fontMetrics().height())), 1.0);
    if (!rungs.empty()) {
        const Result& first = results().rows()[rungs.front().row];
        plot().xAxis->setLabel(
            plot().xAxis->label() +
            qt(fmt::format(" of {} at {} {}", first.caseName, formatCount(first.size), nameOf(first.type))));
        addBarToLegend(seriesColour(0, palette()), deviceLabelOf(rungs.front().row, width() - 90));
        addNote(QString("× is the gain over the step before.") +
                (isUnsteady ? QString(" %1 is uncertain.").arg(unsteadyMark) : "") +
                (step > stepsThatFit ? " Drag for more." : ""));
    }
    const double roomForValues =
        1 + (fontMetrics().horizontalAdvance("0.000 GB/s    ~×0.00") / (0.55 * width()));
    plot().xAxis->setRange(0, longest > 0 ? longest * roomForValues : 100);
    plot().yAxis->setTicker(ticker);
    if (!isZoomed()) {
        plot().yAxis->setRange(-0.55, std::min(std::max<double>(step, 5), stepsThatFit) - 0.5);
    }
}

} // namespace kernelscope
