#include "plots/portrait_plot.hpp"

#include "analysis/device_names.hpp"
#include "analysis/memory_levels.hpp"
#include "plots/data_range.hpp"
#include "plots/size_ticker.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <qcustomplot.h>

namespace kernelscope {
namespace {

/// Labels its ticks as "4 KiB" or "16 MiB".
class ByteTicker : public SizeTicker {
public:
    ByteTicker() : SizeTicker(/*mostTicks=*/8) {}

private:
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                         int /*precision*/) override {
        return qt(formatBytes(static_cast<std::uint64_t>(std::min(tick, 0x1p63))));
    }
};

/// Whether a logarithmic axis can show the point.
bool isDrawable(const PortraitPoint& point) {
    return point.value > 1e-20 && point.value < 1e20;
}

QString valueTextOf(const PortraitPoint& point) {
    if (!point.value) {
        return qt(lowerCase(statusWords(point.status)));
    }
    return qt((point.isUnsteady ? unsteadyMark : "") + formatQuantity(*point.value, point.unit()));
}

} // namespace

const std::vector<PortraitView>& portraitViews() {
    using enum Measure;
    static const std::vector<PortraitView> views{
        {"Latency",
         "How long one load takes. Each step is a cache.",
         "Working set",
         "Latency (ns)",
         {Latency}},
        {"Bandwidth",
         "How fast all compute units together read.",
         "Working set",
         "Bandwidth (GB/s)",
         {Bandwidth}},
        {"Stride",
         "What is left of the bandwidth if only some words are wanted.",
         "Distance between the words that are read",
         "Useful bandwidth (GB/s)",
         {Stride}},
        {"Arithmetic", "The peak rate of multiply-adds, which count as two operations.", nullptr, "", {Rate}},
        {"Local, atomic",
         "Reading local memory, and atomic additions.",
         nullptr,
         "",
         {LocalBandwidth, Atomics}},
        {"Transfers",
         "Between the host and the device.",
         "Size of one transfer",
         "Bandwidth (GB/s)",
         {Upload, Download, PinnedUpload, PinnedDownload}}};
    return views;
}

PortraitPlot::PortraitPlot(const ShownRows& results, const PortraitView& view)
    : PlotView(results), view_(view) {
    const Metric anyRate{"", "", nullptr};
    if (view.xLabel == nullptr) {
        arrangeForBars();
        return;
    }
    setUpMetricAxis(*plot().yAxis, anyRate, /*isLogarithmic=*/true);
    plot().yAxis->setLabel(view.yLabel);
    plot().xAxis->setScaleType(QCPAxis::stLogarithmic);
    plot().xAxis->setTicker(QSharedPointer<ByteTicker>::create());
    plot().xAxis->setLabel(view.xLabel);
}

std::vector<PortraitPlot::Subject> PortraitPlot::subjects() const {
    const auto facetsOf = [](const RunRecord& summary) {
        return FacetNumbering::Facets{deviceTitle(summary.device, summary.host), summary.device,
                                      summary.driver, summary.host,
                                      fmt::format("no. {}", summary.deviceIndex.value_or(0))};
    };
    const ShownRows::Summaries portraits = results().portraits();
    FacetNumbering names;
    for (const auto& summary : portraits) {
        names.numberOf(facetsOf(*summary));
    }
    std::vector<Subject> all;
    std::map<std::string, std::size_t> portraitsByDevice; // One device may have one for each driver.
    for (const auto& summary : portraits) {
        const std::string key = deviceKeyOf(*summary);
        all.push_back(
            {summary.get(), qt(names.label(facetsOf(*summary), /*alwaysShown=*/1)),
             QPen(deviceColour(key, palette()), 1.8 * lineScale(), dashesOf(portraitsByDevice[key]))});
        ++portraitsByDevice[key];
    }
    return all;
}

void PortraitPlot::draw(const PlotChoice& /*choice*/) {
    spots_.clear();
    hasUnsteadyPoint_ = false;
    const std::vector<Subject> all = subjects();
    for (const Subject& subject : all) {
        QCPGraph* legendIcon = plot().addGraph();
        legendIcon->setPen(subject.pen);
        addToLegend(legendIcon, subject.label);
    }
    if (view_.xLabel == nullptr) {
        drawBars(all);
    } else {
        drawCurves(all);
    }
}

void PortraitPlot::addSpot(const Subject& subject, const PortraitPoint& point, QPointF place) {
    spots_.push_back({place, subject.label + '\n' + qt(point.label()) + ": " + valueTextOf(point)});
    if (point.isUnsteady) {
        hasUnsteadyPoint_ = true;
    }
}

QString PortraitPlot::describeAt(QPointF position) const {
    QString text;
    double shortest = 14; // pixels
    for (const Spot& spot : spots_) {
        const QPointF pixel(plot().xAxis->coordToPixel(spot.place.x()),
                            plot().yAxis->coordToPixel(spot.place.y()));
        if (const double distance = QLineF(pixel, position).length(); distance < shortest) {
            shortest = distance;
            text = spot.text;
        }
    }
    return text;
}

void PortraitPlot::drawCurves(const std::vector<Subject>& subjects) {
    for (std::size_t number = 0; number < view_.measures.size(); ++number) {
        for (const Subject& subject : subjects) {
            drawCurve(subject, number);
        }
        if (view_.measures.size() > 1) {
            addToLegend(addMarks(pointStyleOf(number, palette().color(QPalette::Text), /*size=*/7)),
                        qt(nameOf(view_.measures[number])).replace('_', ' '));
        }
    }
    if (hasUnsteadyPoint_) {
        addToLegend(addMarks({QCPScatterStyle::ssCircle, palette().color(QPalette::Text),
                              palette().color(QPalette::Base), 6}),
                    "the machine was unsteady");
    }
    std::optional<QCPRange> sizes;
    std::optional<QCPRange> values;
    for (const Spot& spot : spots_) {
        widenRange(sizes, spot.place.x());
        widenRange(values, spot.place.y());
    }
    if (sizes && values && !isZoomed()) {
        plot().xAxis->setRange(sizes->lower / 1.5, sizes->upper * 2);
        // Leave room for a level's label at the top, and under a falling curve's end.
        const double room = std::max(std::pow(values->upper / values->lower, 0.19), 1.4);
        const bool fallsAtItsEnd = view_.measures.front() == Measure::Bandwidth;
        plot().yAxis->setRange(values->lower / (fallsAtItsEnd ? room : 1.4), values->upper * room);
    }
    labelLevels(subjects);
}

void PortraitPlot::drawCurve(const Subject& subject, std::size_t number) {
    QCPScatterStyle marker =
        pointStyleOf(number, subject.pen.color(), /*size=*/view_.measures.size() > 1 ? 7 : 5);
    QCPGraph* line = plot().addGraph();
    line->setPen(subject.pen);
    line->setScatterStyle(marker);
    marker.setBrush(palette().base());
    marker.setSize(marker.size() + 1);
    QCPGraph* unsteadyMarks = addMarks(marker);
    for (const PortraitPoint& point : subject.summary->portrait) {
        const auto bytes = point.bytes();
        if (point.measure != view_.measures[number] || !bytes) {
            continue;
        }
        if (!isDrawable(point)) {
            line->addData(real(*bytes), qQNaN()); // NaN breaks the line
            continue;
        }
        const QPointF place(real(*bytes), point.value.value_or(0));
        line->addData(place.x(), place.y());
        if (point.isUnsteady) {
            unsteadyMarks->addData(place.x(), place.y());
        }
        addSpot(subject, point, place);
    }
}

void PortraitPlot::labelLevels(const std::vector<Subject>& subjects) {
    const Measure measure = view_.measures.front();
    if (measure != Measure::Latency && measure != Measure::Bandwidth) {
        return;
    }
    std::vector<QRectF> taken;
    for (const Subject& subject : subjects) {
        for (const MemoryLevel& level : memoryLevelsOf(subject.summary->portrait)) {
            const std::optional<CurvePoint> point =
                measure == Measure::Latency ? level.latency : level.bandwidth;
            if (!point) {
                continue;
            }
            const QString text =
                qt(level.name + '\n' +
                   formatQuantity(point->value, measure == Measure::Latency ? "ns" : "GB/s"));
            // The memory's point is the last of its curve, so its label ends there.
            placeLabel(text, {real(point->bytes), point->value}, /*endsThere=*/level.name == "memory",
                       subject.pen.color(), taken);
        }
    }
}

void PortraitPlot::placeLabel(const QString& text, QPointF place, bool endsThere, const QColor& colour,
                              std::vector<QRectF>& taken) {
    // The plot has not been laid out yet, so its area is estimated from the widget's. Here y runs upwards.
    const auto pixelOf = [this](QPointF point) {
        const auto along = [](const QCPAxis* axis, double value, int length) {
            return length * std::log(value / axis->range().lower) /
                   std::log(axis->range().upper / axis->range().lower);
        };
        return QPointF(along(plot().xAxis, point.x(), width() - 80),
                       along(plot().yAxis, point.y(), height() - 70));
    };
    constexpr int gap = 6;
    QRectF above(QPointF(), fontMetrics().size(0, text));
    above.moveTopLeft(pixelOf(place) + QPointF(-above.width() / (endsThere ? 1 : 2), gap));
    const QRectF below = above.translated(0, -above.height() - (2 * gap));
    // The label goes to the side on which it covers fewer points, and never over another label.
    const auto costOf = [&](const QRectF& box) {
        if (box.top() < 0 ||
            std::ranges::any_of(taken, [&](const QRectF& other) { return other.intersects(box); })) {
            return spots_.size() + 1;
        }
        return static_cast<std::size_t>(std::ranges::count_if(
            spots_, [&](const Spot& spot) { return box.contains(pixelOf(spot.place)); }));
    };
    const bool goesBelow = costOf(below) < costOf(above);
    const QRectF box = goesBelow ? below : above;
    if (costOf(box) > spots_.size()) {
        return; // The point still has its tooltip.
    }
    taken.push_back(box);
    QCPItemText* label = addText(text, colour,
                                 (endsThere ? Qt::AlignRight : Qt::AlignHCenter) |
                                     (goesBelow ? Qt::AlignTop : Qt::AlignBottom));
    label->setPadding({0, gap, 0, gap});
    label->position->setCoords(place);
}

// Draws a line for each point, with a bar for each device.
void PortraitPlot::drawBars(const std::vector<Subject>& subjects) {
    const auto isOfView = [&](const PortraitPoint& point) {
        return std::ranges::count(view_.measures, point.measure) > 0;
    };
    std::vector<std::string> lines;
    std::optional<QCPRange> values;
    for (const Subject& subject : subjects) {
        for (const PortraitPoint& point : subject.summary->portrait) {
            if (isOfView(point) && std::ranges::count(lines, point.label()) == 0) {
                lines.push_back(point.label());
            }
            if (isOfView(point) && isDrawable(point)) {
                widenRange(values, point.value.value_or(0));
            }
        }
    }
    // A linear axis would hide a CPU beside a GPU, or contended atomics beside the others.
    const QCPRange range = values.value_or(QCPRange(1, 10));
    const bool isLogarithmic = range.upper > 30 * range.lower;
    const double start = isLogarithmic ? range.lower / 3 : 0;
    setUpMetricAxis(*plot().xAxis, {"", "", nullptr}, isLogarithmic);
    plot().xAxis->setLabel(isLogarithmic ? "10⁹ a second, on a logarithmic scale" : "10⁹ a second");
    // The axis runs past the longest bar, so that the value after that bar fits.
    plot().xAxis->setRange(start, range.upper * (isLogarithmic ? std::pow(range.upper / start, 0.4) : 1.4));

    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    const double thickness = 0.84 / real(std::max<std::size_t>(subjects.size(), 1));
    for (std::size_t index = 0; index < subjects.size(); ++index) {
        for (const PortraitPoint& point : subjects[index].summary->portrait) {
            if (!isOfView(point)) {
                continue;
            }
            const auto line = static_cast<double>(std::ranges::find(lines, point.label()) - lines.begin());
            ticker->addTick(line,
                            qt(point.measure == Measure::Rate ? point.parameter : point.label()).left(30));
            const double middle = line - 0.42 + ((real(index) + 0.5) * thickness);
            const double end = isDrawable(point) ? point.value.value_or(0) : start;
            auto* bar = new QCPItemRect(&plot());
            bar->topLeft->setCoords(start, middle - (0.45 * thickness));
            bar->bottomRight->setCoords(end, middle + (0.45 * thickness));
            bar->setPen(Qt::NoPen);
            bar->setBrush(subjects[index].pen.color());
            addText(valueTextOf(point), palette().color(QPalette::Text), Qt::AlignLeft | Qt::AlignVCenter)
                ->position->setCoords(end, middle);
            addSpot(subjects[index], point, {end, middle});
        }
    }
    plot().yAxis->setTicker(ticker);
    // Show only as many lines as leave each bar room for its value. About 80 pixels go to the axis and the
    // legend.
    const double linesThatFit =
        std::max(std::floor((height() - 80) * thickness / (0.72 * fontMetrics().height())), 1.0);
    if (real(lines.size()) > linesThatFit) {
        setNote(QString("Drag for all %1.").arg(lines.size()));
    }
    if (!isZoomed()) {
        plot().yAxis->setRange(-0.55, std::min(real(lines.size()), linesThatFit) - 0.45);
    }
}

} // namespace kernelscope
