#include "plots/ranking_plot.hpp"

#include "analysis/facets.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"
#include "style/words.hpp"

#include <qcustomplot.h>

namespace kernelscope {
namespace {

/// Candidates past this many are not drawn.
constexpr std::size_t mostRanked = 200;
/// Only this many of the best candidates set the bars' scale. Otherwise one very slow candidate would shrink
/// all other bars to slivers.
constexpr std::size_t mostScaled = 12;
/// The height, in lines of text, of a bar whose name takes one line. It is the unit of the vertical axis.
constexpr double linesPerBar = 1.7;

/// Returns the candidates of the latest search, the best first.
std::vector<std::size_t> rankedCandidates(const ShownRows& results, std::vector<std::size_t> newestFirst) {
    const std::deque<Result>& rows = results.rows();
    std::erase_if(newestFirst, [&](std::size_t row) { return !rows[row].isOfSearch(); });
    if (newestFirst.empty()) {
        return {};
    }
    // Keep the rows that solve the same problem on the same device as the newest one.
    std::erase_if(newestFirst, [&, latest = newestFirst.front()](std::size_t row) {
        return results.series().deviceOf(row) != results.series().deviceOf(latest) ||
               rows[row].caseName != rows[latest].caseName || rows[row].type != rows[latest].type ||
               rows[row].source != rows[latest].source || rows[row].otherSizes() != rows[latest].otherSizes();
    });
    // False sorts before true, so the order is: the winner, its ties, the other measured rows, and then the
    // rest.
    std::ranges::sort(newestFirst, {}, [&](std::size_t index) {
        const Result& row = rows[index];
        return std::tuple(row.tuning != TuningRole::Winner, row.tuning != TuningRole::Tied,
                          !isMeasured(row.status), row.medianUs, index);
    });
    return newestFirst;
}

/// Returns a part of a name, such as "items 4". Empty if there is no value.
std::string countChoice(const char* name, std::optional<std::uint64_t> count) {
    if (!count) {
        return "";
    }
    return fmt::format("{} {}", name, *count);
}

/// Returns a part of a name, such as "group 16x16". Empty if there is no value.
std::string extentChoice(const char* name, const std::optional<Extent>& extent) {
    const std::string text = formatExtent(extent);
    if (text.empty()) {
        return "";
    }
    return fmt::format("{} {}", name, text);
}

/// The parts of a candidate's name, such as "group 256" and "items 4", which FacetNumbering calls facets.
/// Each states one choice that the search made. Every candidate has the same number of them, some of them
/// empty.
FacetNumbering::Facets choicesOf(const Result& row, std::size_t parameterCount) {
    const DispatchSettings asked = row.givenDispatch();
    // FacetNumbering compares only lists with the same first facet, so that facet is empty for all
    // candidates.
    FacetNumbering::Facets facets{"",
                                  row.variant,
                                  extentChoice("group", row.group()),
                                  countChoice("items", row.items),
                                  countChoice("wave", asked.wave),
                                  extentChoice("grid", asked.grid)};
    for (std::size_t index = 0; index < parameterCount; ++index) {
        if (index < row.parameters.size()) {
            facets.push_back(formatParameters({row.parameters[index]}));
        } else {
            facets.emplace_back();
        }
    }
    return facets;
}

/// Empties each part of a name that is the same in the best candidate's name.
FacetNumbering::Facets differencesOf(FacetNumbering::Facets facets, const FacetNumbering::Facets& best) {
    for (std::size_t index = 0; index < facets.size(); ++index) {
        if (facets[index] == best[index]) {
            facets[index].clear();
        }
    }
    return facets;
}

/// Breaks a name between its parts, into lines of at most `maxWidth` pixels.
QStringList linesOfName(const QString& name, const QFontMetrics& metrics, int maxWidth) {
    QStringList lines;
    for (const QString& choice : name.split(" · ")) {
        if (!lines.empty() && metrics.horizontalAdvance(lines.back() + " · " + choice) <= maxWidth) {
            lines.back() += " · " + choice;
        } else {
            lines.append(metrics.elidedText(choice, Qt::ElideMiddle, maxWidth));
        }
    }
    return lines;
}

/// In units of the vertical axis: 1 for a name of one line, and a line of text more for each further line.
double barHeightFor(const QStringList& nameLines) {
    return 1 + (static_cast<double>(nameLines.size() - 1) / linesPerBar);
}

/// A tied candidate is one that the search could not tell from the winner.
bool isWinnerOrTied(const Result& row) {
    return row.tuning == TuningRole::Winner || row.tuning == TuningRole::Tied;
}

} // namespace

RankingPlot::RankingPlot(const ShownRows& results) : PlotView(results) {
    arrangeForBars();
    plot().xAxis->setVisible(false);
    plot().xAxis->grid()->setVisible(false);
}

// Ranks the candidates, finds out in which parts their names differ, and draws the bars from the top down.
// Then it writes the note, and sets how much of the list is in view.
void RankingPlot::draw(const PlotChoice& choice) {
    std::vector<std::size_t> ranked = rankedCandidates(results(), rowsAtChosenSize());
    const std::size_t count = ranked.size();
    if (ranked.empty()) {
        return;
    }
    const Result& best = results().rows()[ranked.front()];
    winnerUs_.reset();
    if (best.tuning == TuningRole::Winner) {
        winnerUs_ = best.medianUs;
    }
    FacetNumbering names;
    for (const std::size_t row : ranked) {
        // This adds the candidate to `names`, which thereby learns in which parts the candidates differ.
        names.numberOf(choicesOf(results().rows()[row], best.parameters.size()));
    }
    // The list is cut only after the names are made. The best candidates agree on the choices that matter
    // most, so names made from them alone would leave those choices out.
    ranked.resize(std::min(count, mostRanked));
    // The value whose bar fills the width. It starts above 0, since the bars' values are divided by it.
    double fullWidthValue = 1e-30;
    for (const std::size_t row : std::span(ranked).first(std::min(count, mostScaled))) {
        fullWidthValue = std::max(fullWidthValue, choice.metric->valueOf(results().rows()[row]).value_or(0));
    }
    const FacetNumbering::Facets bestChoices = choicesOf(best, best.parameters.size());
    // A name holds the parts in which the candidates differ. A lone candidate has none, so it shows its first
    // three parts, which give its variant and its group.
    const std::size_t alwaysShown = count == 1 ? 3 : 0;
    const auto linesOf = [&](const Result& row, const FacetNumbering::Facets& choices) {
        return linesOfName(qt(names.label(choices, alwaysShown)), fontMetrics(),
                           widthForName(row, *choice.metric));
    };
    // A job file can have many parameters. If the best candidate's name takes several lines, the others name
    // only what differs from it.
    const bool showsOnlyDifferences = best.isFromJobFile && linesOf(best, bestChoices).size() > 1;
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    // Where each bar starts on the vertical axis, which runs downwards.
    std::vector<double> tops;
    tops.reserve(ranked.size());
    double top = 0;
    for (std::size_t place = 0; place < ranked.size(); ++place) {
        const Result& row = results().rows()[ranked[place]];
        FacetNumbering::Facets choices = choicesOf(row, best.parameters.size());
        if (showsOnlyDifferences && choices != bestChoices) {
            choices = differencesOf(choices, bestChoices);
        }
        const QStringList lines = linesOf(row, choices);
        tops.push_back(top);
        ticker->addTick(top + (barHeightFor(lines) / 2), QString::number(place + 1));
        drawCandidate(ranked[place], *choice.metric, top, fullWidthValue, lines);
        top += barHeightFor(lines);
    }
    QString remarks;
    if (showsOnlyDifferences) {
        remarks += "\nEach of the others names only what differs from the first.";
    }
    if (std::ranges::any_of(ranked,
                            [this](std::size_t row) { return seemsToBeatWinner(results().rows()[row]); })) {
        remarks += QString("\nThe machine was unsteady: %1 was timed at another pace.").arg(unsteadyMark);
    } else if (best.tuning == TuningRole::Winner) {
        remarks += "\nThe leaders were timed again, so their times are surer.";
    }
    // About 60 pixels go to the margins, the empty legend and the note's first line.
    const int heightForBars = height() - 60 - fontMetrics().size(/*flags=*/0, remarks).height();
    const double barsThatFit =
        std::max(std::floor(heightForBars / (linesPerBar * fontMetrics().height())), 1.0);
    const bool overflows = top > barsThatFit;
    QString note = qt(fmt::format("{} candidates for {} {} {} on ", count, best.caseName, nameOf(best.type),
                                  formatCount(best.size)));
    note += deviceLabelOf(ranked.front(), width() / 3) + '.';
    if (overflows) {
        note += " Drag for more.";
    }
    setNote(note + remarks);
    plot().xAxis->setRange(0, 1);
    plot().yAxis->setTicker(ticker);
    if (!isZoomed()) {
        // End the view at the top of the last bar that starts within it, so that no text is cut in half,
        // unless that would leave less than half of the view.
        const double lastTop = *std::prev(std::ranges::upper_bound(tops, barsThatFit));
        double end = barsThatFit;
        if (overflows && lastTop > barsThatFit / 2) {
            end = lastTop;
        }
        plot().yAxis->setRange(0, end);
    }
}

// The leaders are timed again, in turns. The other candidates have only their time from earlier in the
// search.
bool RankingPlot::seemsToBeatWinner(const Result& row) const {
    return !isWinnerOrTied(row) && isMeasured(row.status) && row.medianUs && row.medianUs < winnerUs_;
}

QString RankingPlot::figureOf(const Result& row, const Metric& metric) const {
    QString role;
    if (isWinnerOrTied(row)) {
        role = qt(nameOf(row.tuning.value_or(TuningRole::Tied))) + ":  ";
    } else if (seemsToBeatWinner(row)) {
        role = unsteadyMark;
    }
    if (const auto value = metric.valueOf(row)) {
        return role + valueText(metric, *value);
    }
    return role + statusSymbol(row.status) + ' ' + qt(statusWords(row));
}

int RankingPlot::widthForName(const Result& row, const Metric& metric) const {
    constexpr int rankAndMargins = 70;
    return width() - fontMetrics().horizontalAdvance(figureOf(row, metric)) - rankAndMargins;
}

void RankingPlot::drawCandidate(std::size_t rowIndex, const Metric& metric, double top, double fullWidthValue,
                                const QStringList& nameLines) {
    const Result& row = results().rows()[rowIndex];
    const auto value = metric.valueOf(row);
    const double middle = top + (barHeightFor(nameLines) / 2);
    // The horizontal axis runs from 0 to 1. The 0.06 at the top and the bottom leaves a gap between bars.
    auto* bar = new QCPItemRect(&plot());
    bar->topLeft->setCoords(0, top + 0.06);
    bar->bottomRight->setCoords(std::min(value.value_or(0) / fullWidthValue, 1.0),
                                top + barHeightFor(nameLines) - 0.06);
    bar->setPen(Qt::NoPen);
    const float strength = isWinnerOrTied(row) ? 0.45F : 0.16F;
    bar->setBrush(tinted(palette().color(QPalette::Base), colourOfDeviceOf(rowIndex), strength));

    const QColor ink = palette().color(QPalette::Text);
    QColor figureInk = ink;
    if (!value) {
        figureInk = statusColour(row.status, palette());
    }
    addText(figureOf(row, metric), figureInk, Qt::AlignRight | Qt::AlignVCenter)
        ->position->setCoords(1, middle);
    QCPItemText* name = addText(nameLines.join('\n'), ink, Qt::AlignLeft | Qt::AlignVCenter);
    name->setTextAlignment(Qt::AlignLeft);
    name->position->setCoords(0, middle);
    // Hover points along each line of the name let the user hover over any part of the row.
    constexpr int hoverSteps = 50;
    for (qsizetype line = 0; line < nameLines.size(); ++line) {
        for (int point = 0; point <= hoverSteps; ++point) {
            addHoverPoint(static_cast<double>(point) / hoverSteps, plot().yAxis,
                          top + 0.5 + (static_cast<double>(line) / linesPerBar), rowIndex);
        }
    }
}

} // namespace kernelscope
