#include "plots/ranking_plot.hpp"

#include "analysis/facets.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "style/words.hpp"

#include <qcustomplot.h>

namespace kernelscope {
namespace {

constexpr std::size_t mostRanked = 200;

/// Returns the candidates of the latest search, the best first.
std::vector<std::size_t> rankedCandidates(const ShownRows& results, std::vector<std::size_t> newestFirst) {
    const std::deque<Result>& rows = results.rows();
    std::erase_if(newestFirst, [&](std::size_t row) { return !rows[row].isOfSearch(); });
    if (newestFirst.empty()) {
        return {};
    }
    std::erase_if(newestFirst, [&, latest = newestFirst.front()](std::size_t row) {
        return results.series().deviceOf(row) != results.series().deviceOf(latest) ||
               rows[row].caseName != rows[latest].caseName || rows[row].type != rows[latest].type ||
               rows[row].source != rows[latest].source || rows[row].otherSizes() != rows[latest].otherSizes();
    });
    std::ranges::sort(newestFirst, {}, [&](std::size_t index) {
        const Result& row = rows[index];
        return std::tuple(row.tuning != TuningRole::Winner, row.tuning != TuningRole::Tied,
                          row.tuning != TuningRole::Finalist, !isMeasured(row.status), row.medianUs, index);
    });
    return newestFirst;
}

FacetNumbering::Facets choicesOf(const Result& row, std::size_t parameterCount) {
    const auto named = [](const char* name, const std::string& value) {
        return value.empty() ? "" : name + value;
    };
    const DispatchRequest asked = row.request();
    FacetNumbering::Facets facets{"",
                                  row.variant,
                                  named("group ", formatExtent(row.group())),
                                  named("items ", row.items ? fmt::to_string(*row.items) : ""),
                                  named("wave ", asked.wave ? fmt::to_string(*asked.wave) : ""),
                                  named("grid ", formatExtent(asked.grid))};
    for (std::size_t index = 0; index < parameterCount; ++index) {
        facets.push_back(index < row.parameters.size() ? formatParameters({row.parameters[index]}) : "");
    }
    return facets;
}

} // namespace

RankingPlot::RankingPlot(const ShownRows& results) : PlotView(results) {
    arrangeForBars();
    plot().xAxis->setVisible(false);
    plot().xAxis->grid()->setVisible(false);
}

void RankingPlot::draw(const PlotChoice& choice) {
    std::vector<std::size_t> ranked = rankedCandidates(results(), rowsAtChosenSize());
    const std::size_t count = ranked.size();
    ranked.resize(std::min(count, mostRanked));
    if (ranked.empty()) {
        return;
    }
    const Result& best = results().rows()[ranked.front()];
    FacetNumbering names;
    double longest = 1e-30;
    for (const std::size_t row : ranked) {
        names.numberOf(choicesOf(results().rows()[row], best.parameters.size()));
        longest = std::max(longest, choice.metric->valueOf(results().rows()[row]).value_or(0));
    }
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (std::size_t place = 0; place < ranked.size(); ++place) {
        const Result& row = results().rows()[ranked[place]];
        ticker->addTick(real(place), QString::number(place + 1));
        drawCandidate(ranked[place], *choice.metric, real(place), longest,
                      qt(names.label(choicesOf(row, best.parameters.size()), count == 1 ? 3 : 0)));
    }
    const double linesThatFit = std::max(std::floor((height() - 75) / (1.7 * fontMetrics().height())), 1.0);
    addNote(qt(fmt::format("{} candidates for {} {} {} on ", count, best.caseName, nameOf(best.type),
                           formatCount(best.size))) +
            deviceLabelOf(ranked.front(), width() / 3) +
            (real(count) > linesThatFit ? ". Drag for more." : ".") +
            (best.tuning == TuningRole::Winner
                 ? "\nThe leaders were timed again, in turns, so their times are the surer ones."
                 : ""));
    plot().xAxis->setRange(0, 1);
    plot().yAxis->setTicker(ticker);
    if (!isZoomed()) {
        plot().yAxis->setRange(-0.5, linesThatFit - 0.5);
    }
}

void RankingPlot::drawCandidate(std::size_t rowIndex, const Metric& metric, double line, double longest,
                                const QString& name) {
    const Result& row = results().rows()[rowIndex];
    const auto value = metric.valueOf(row);
    const bool leads = row.tuning == TuningRole::Winner || row.tuning == TuningRole::Tied;
    auto* bar = new QCPItemRect(&plot());
    bar->topLeft->setCoords(0, line - 0.44);
    bar->bottomRight->setCoords(value.value_or(0) / longest, line + 0.44);
    bar->setPen(Qt::NoPen);
    bar->setBrush(
        tinted(palette().color(QPalette::Base), seriesColour(leads ? 2 : 0, palette()), leads ? 0.4F : 0.2F));

    const QString figure =
        (leads ? qt(nameOf(row.tuning.value_or(TuningRole::Tied))) + ":  " : "") +
        (value ? valueText(metric, *value) : statusSymbol(row.status) + ' ' + statusWords(row));
    const QColor ink = palette().color(QPalette::Text);
    addText(figure, value ? ink : statusColour(row.status, palette()), Qt::AlignRight | Qt::AlignVCenter)
        ->position->setCoords(1, line);
    addText(fontMetrics().elidedText(name, Qt::ElideMiddle,
                                     width() - fontMetrics().horizontalAdvance(figure) - 90),
            ink, Qt::AlignLeft | Qt::AlignVCenter)
        ->position->setCoords(0, line);
    constexpr int hoverPoints = 50;
    for (int point = 0; point <= hoverPoints; ++point) {
        addMarker(static_cast<double>(point) / hoverPoints, plot().yAxis, line, rowIndex);
    }
}

} // namespace kernelscope
