#include "plots/result_plots.hpp"

#include "analysis/sample_review.hpp"
#include "analysis/timeline.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <qcustomplot.h>

namespace kernelscope {
namespace {

using Kind = Timeline::Kind;

/// Times are drawn only if they are below this, which also rules out infinity and NaN.
constexpr double plottableLimitUs = 1e30;

/// Returns the timeline with the launches and their gaps merged into one entry between the transfers.
std::vector<Timeline::Entry> wholeJob(const Timeline& timeline) {
    std::vector<Timeline::Entry> entries;
    for (const auto& [kind, span] : timeline.entries) {
        if (kind == Kind::Transfer) {
            entries.push_back({kind, span});
        } else if (entries.empty() || entries.back().kind == Kind::Transfer) {
            entries.push_back({Kind::Launch, {"launches", span.startUs, span.durationUs}});
        } else {
            entries.back().span.durationUs = span.endUs() - entries.back().span.startUs;
        }
    }
    return entries;
}

/// Returns the launches and their gaps, with times that count from the end of the upload.
std::vector<Timeline::Entry> launchesOnly(const Timeline& timeline, double uploadUs) {
    std::vector<Timeline::Entry> entries = timeline.entries;
    std::erase_if(entries, [](const Timeline::Entry& entry) { return entry.kind == Kind::Transfer; });
    for (Timeline::Entry& entry : entries) {
        entry.span.startUs -= uploadUs;
    }
    return entries;
}

bool hasPlottableSamples(const Result& row) {
    return row.timing && std::ranges::all_of(row.timing->samplesUs, [](double sample) {
               return sample >= 0 && sample < plottableLimitUs;
           });
}

/// The samples' range with a margin at each end, which is not zero even if all samples are equal.
QCPRange paddedRangeOf(const std::vector<double>& samples) {
    const auto [low, high] = std::ranges::minmax(samples);
    const double margin = std::max({0.08 * (high - low), 0.002 * high, 1e-3});
    return {low - margin, high + margin};
}

void setUpNumberTicks(QCPAxis& axis, int count) {
    axis.ticker()->setTickCount(count);
    axis.setNumberPrecision(8);
}

} // namespace

void ResultPlot::draw(const PlotChoice& /*choice*/) {
    const Result* row = selectedResult();
    isDrawn_ = row != nullptr && drawResult(*row);
    plot().xAxis->setVisible(isDrawn_);
    plot().yAxis->setVisible(isDrawn_);
}

QString ResultPlot::emptyHint() const {
    const Result* row = selectedResult();
    if (row == nullptr) {
        return "Click a point or a row.";
    }
    if (isMeasured(row->status) && !row->timing) {
        return "CSV does not hold the samples.\nJSON does.";
    }
    return "This job has no time.";
}

TimelinePlot::TimelinePlot(const ShownRows& results, Scope scope) : ResultPlot(results), scope_(scope) {
    arrangeForBars();
    setUpNumberTicks(*plot().xAxis, /*count=*/3);
    if (scope == Scope::WholeJob) {
        plot().xAxis->setLabel("The whole job (µs)");
    } else {
        plot().xAxis->setLabel("The median sample (µs)");
    }
}

bool TimelinePlot::drawResult(const Result& row) {
    const Timeline timeline = Timeline::of(row);
    std::vector<Timeline::Entry> entries;
    if (scope_ == Scope::WholeJob) {
        entries = wholeJob(timeline);
    } else {
        entries = launchesOnly(timeline, row.uploadUs.value_or(0));
    }
    if (entries.empty() || !(entries.back().span.endUs() < plottableLimitUs)) {
        return false;
    }
    // In the order of Timeline::Kind: transfer, launch, gap.
    const std::array colourByKind{seriesColour(1, palette()), seriesColour(0, palette()),
                                  toneColour(Tone::Neutral, palette())};
    const double endUs = std::max(entries.back().span.endUs(), 1e-3);
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    constexpr std::size_t mostEntries = 500;
    double line = 0;
    for (const auto& [kind, span] : std::span(entries).first(std::min(entries.size(), mostEntries))) {
        const QColor& colour = colourByKind.at(static_cast<std::size_t>(kind));
        auto* bar = new QCPItemRect(&plot());
        bar->topLeft->setCoords(span.startUs, line - 0.35);
        bar->bottomRight->setCoords(span.endUs(), line + 0.35);
        bar->setPen(QPen(colour)); // the outline keeps very short bars visible
        bar->setBrush(colour);
        // Put the duration's label where there is most room: on the bar, before it, or after it.
        const double before = span.startUs;
        const double after = endUs - span.endUs();
        QColor ink = palette().color(QPalette::Text);
        Qt::AlignmentFlag side = Qt::AlignLeft;
        double labelUs = span.startUs;
        if (span.durationUs > std::max(before, after)) {
            ink = inkOn(colour); // on the bar, from its start
        } else if (before > after) {
            side = Qt::AlignRight; // ending at the bar's start
        } else {
            labelUs = span.endUs(); // starting at the bar's end
        }
        addText(qt(formatTime(span.durationUs)), ink, Qt::AlignVCenter | side)
            ->position->setCoords(labelUs, line);
        constexpr int widestLabel = 110; // pixels
        ticker->addTick(line, fontMetrics().elidedText(qt(span.name), Qt::ElideRight, widestLabel));
        ++line;
    }
    plot().yAxis->setTicker(ticker);
    plot().xAxis->setRange(0, endUs * 1.02);
    // About 75 pixels go to the axis and the note.
    const double linesThatFit = std::max(std::floor((height() - 75) / (1.1 * fontMetrics().height())), 3.0);
    if (!isZoomed()) {
        // Show at least five lines' height if that fits, so that a few bars do not grow thick.
        const double linesInView = std::clamp(line, std::min(5.0, linesThatFit), linesThatFit);
        plot().yAxis->setRange(-0.6, linesInView - 0.4);
    }
    if (line > linesThatFit) {
        setNote("Drag for more.");
    }
    return true;
}

bool SampleOrderPlot::drawResult(const Result& row) {
    if (!hasPlottableSamples(row)) {
        return false;
    }
    const std::vector<double>& samples = row.timing->samplesUs;
    const SampleReview review = reviewSamples(samples);
    const auto count = static_cast<double>(samples.size());
    const bool isDense = samples.size() > mostMarkedPoints;
    QCPGraph* line = plot().addGraph();
    // A width of 0 is Qt's thinnest and fastest line.
    line->setPen(QPen(seriesColour(0, palette()), 0));
    line->setAntialiased(!isDense);
    if (!isDense) {
        line->setScatterStyle(pointStyleOf(/*styleIndex=*/0, /*size=*/4));
    }
    for (std::size_t index = 0; index < samples.size(); ++index) {
        line->addData(static_cast<double>(index + 1), samples[index]);
    }
    QCPGraph* median = plot().addGraph();
    median->setPen(QPen(palette().text(), 1, Qt::DashLine));
    const double medianUs = row.medianUs.value_or(0);
    median->addData({0, count + 1}, QVector<double>(2, medianUs)); // the x and the y of its two ends
    addToLegend(median, "median");
    // Outliers get the same crosses that other plots give to failed jobs.
    QCPGraph* outliers = addFailureMarks(/*areRefusals=*/false);
    for (const std::size_t index : review.outliers) {
        outliers->addData(static_cast<double>(index + 1), samples[index]);
    }
    addToLegendIfUsed(outliers, "outlier");
    // Drift is a change of the times from the early samples to the late ones.
    if (review.driftPercent) {
        QCPGraph* drift = plot().addGraph();
        drift->setPen(QPen(seriesColour(1, palette()), 2.5));
        // The line joins the medians of the first and the last third of the samples, each at its third's
        // middle.
        drift->addData({count / 6, count * 5 / 6}, {review.earlyUs, review.lateUs});
        addToLegend(drift, QString::asprintf("drift %+.1f%%", *review.driftPercent));
    }
    plot().xAxis->setLabel("Sample");
    plot().yAxis->setLabel("Time (µs)");
    const auto wholeNumbers = QSharedPointer<QCPAxisTickerFixed>::create();
    wholeNumbers->setTickStep(1);
    wholeNumbers->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    plot().xAxis->setTicker(wholeNumbers);
    setUpNumberTicks(*plot().xAxis, /*count=*/4);
    if (!isZoomed()) {
        plot().xAxis->setRange(0, count + 1);
        plot().yAxis->setRange(paddedRangeOf(samples));
    }
    return true;
}

bool SampleHistogramPlot::drawResult(const Result& row) {
    if (!hasPlottableSamples(row)) {
        return false;
    }
    const std::vector<double>& samples = row.timing->samplesUs;
    const QCPRange range = paddedRangeOf(samples);
    // The number of bins grows with the square root of the number of samples.
    const auto bins =
        static_cast<qsizetype>(std::clamp(3 * std::sqrt(static_cast<double>(samples.size())), 9.0, 50.0));
    const double binWidth = range.size() / static_cast<double>(bins);
    QVector<double> middles(bins);
    QVector<double> counts(bins);
    for (qsizetype bin = 0; bin < bins; ++bin) {
        middles[bin] = range.lower + ((static_cast<double>(bin) + 0.5) * binWidth);
    }
    for (const double sample : samples) {
        const auto bin = static_cast<qsizetype>((sample - range.lower) / binWidth);
        ++counts[std::clamp<qsizetype>(bin, 0, bins - 1)];
    }
    const double highest = std::ranges::max(counts) * 1.1;
    // Shade the confidence interval at the plot's full height. QCustomPlot fills the area below a graph.
    if (row.ciLowUs && row.ciHighUs) {
        QColor shade = seriesColour(1, palette());
        shade.setAlpha(90);
        QCPGraph* interval = plot().addGraph();
        interval->setPen(Qt::NoPen);
        interval->setBrush(shade);
        interval->addData({*row.ciLowUs, *row.ciHighUs}, {highest, highest});
        addBarToLegend(shade, "95% interval of the median");
    }
    auto* bars = new QCPBars(plot().xAxis, plot().yAxis);
    bars->setData(middles, counts, /*alreadySorted=*/true);
    bars->setWidth(0.9 * binWidth);
    bars->setPen(Qt::NoPen);
    bars->setBrush(seriesColour(0, palette()));
    plot().xAxis->setLabel("Time (µs)");
    plot().yAxis->setLabel("Samples");
    setUpNumberTicks(*plot().xAxis, /*count=*/3);
    if (!isZoomed()) {
        plot().xAxis->setRange(range);
        plot().yAxis->setRange(0, std::max(highest, 5.0));
    }
    return true;
}

} // namespace kernelscope
