#include "plots/roofline_plot.hpp"

#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <qcustomplot.h>
#include <ranges>

namespace kernelscope {
namespace {

constexpr std::size_t mostPoints = 120;

bool isPlottable(const std::optional<double>& value) {
    return value > 1e-20 && value < 1e20;
}

using KernelKey = std::tuple<std::string, std::string, std::string, ElementType>;

KernelKey kernelOf(const Result& row) {
    return {row.caseName, row.variant, row.source, row.type};
}

/// Returns the fastest row at the largest size, for each kernel and device. The set is in row order, so that
/// colours are assigned in the same order as on the Curves tab.
std::set<std::size_t> pointsOf(const ResultsModel& results, const PlotChoice& choice) {
    std::map<std::pair<KernelKey, std::size_t>, std::size_t> points;
    for (const Series& series : results.series().series()) {
        const std::size_t rowIndex = series.rowBySize.rbegin()->second;
        const Result& row = results.rows()[rowIndex];
        if (choice.shows(series) && isMeasured(row.status) && isPlottable(row.gbPerS) && row.flops > 0U &&
            row.bytes > 0U && points.size() < mostPoints) {
            std::size_t& best = points.try_emplace({kernelOf(row), series.device}, rowIndex).first->second;
            const Result& rival = results.rows()[best];
            best = std::tie(row.size, row.gbPerS) > std::tie(rival.size, rival.gbPerS) ? rowIndex : best;
        }
    }
    const auto rows = points | std::views::values;
    return {rows.begin(), rows.end()};
}

} // namespace

struct RooflinePlot::Roof {
    double gbPerS = 0;
    std::optional<double> gflops; ///< Only a device summary has it.
};

RooflinePlot::RooflinePlot(const ResultsModel& results) : PlotView(results) {
    setUpMetricAxis(*plot().xAxis, {"Arithmetic intensity", "operations a byte", nullptr}, true);
    setUpMetricAxis(*plot().yAxis, {"Rate", "Gop/s", nullptr}, true);
}

QString RooflinePlot::emptyHint() const {
    return "A roofline shows whether memory or arithmetic bounds a kernel.\nPress Measure device, and run.";
}

void RooflinePlot::draw(const PlotChoice& choice) {
    std::map<std::string, Roof> roofs;
    std::map<KernelKey, std::size_t> looks;
    QCPRange intensities(0.1, 30);
    std::optional<QCPRange> rates;
    const auto include = [&](double rate) { rates = rates.value_or(QCPRange(rate, rate)).expanded(rate); };
    for (const std::size_t rowIndex : pointsOf(results(), choice)) {
        const Result& row = results().rows()[rowIndex];
        const double intensity =
            static_cast<double>(row.flops.value_or(0)) / static_cast<double>(row.bytes.value_or(1));
        const double rate = intensity * row.gbPerS.value_or(0);
        const auto [look, isNew] = looks.emplace(kernelOf(row), looks.size());
        QCPGraph* point = addMarks(markerOf(look->second, 9));
        point->addData(intensity, rate);
        if (isNew) {
            addToLegend(point,
                        qt(fmt::format("{} · {} {}", row.caseName,
                                       row.source.empty() ? row.variant : row.source, nameOf(row.type))));
        }
        addMarker(intensity, plot().yAxis, rate, rowIndex);
        intensities.expand(intensity);
        include(rate);
        if (isPlottable(row.copyRate())) {
            roofs[row.device].gbPerS = row.copyRate().value_or(0);
        }
    }
    for (const auto& summary : results().all().summaries) {
        if (const DeviceRates& measured = summary->rates; isPlottable(measured.copyGbPerS)) {
            roofs[summary->device] = {measured.copyGbPerS.value_or(0),
                                      isPlottable(measured.gflops) ? measured.gflops : std::nullopt};
        }
    }
    hasRoof_ = !roofs.empty();
    std::size_t look = 0;
    for (const auto& [device, roof] : roofs) {
        drawRoof(device, roof, look++);
        include(roof.gbPerS * intensities.lower);
        include(roof.gflops.value_or(roof.gbPerS * intensities.upper));
        intensities.expand(3 * roof.gflops.value_or(roof.gbPerS) / roof.gbPerS);
    }
    if (hasRoof_) {
        addNote(std::ranges::all_of(roofs, [](const auto& entry) { return entry.second.gflops.has_value(); })
                    ? "Each kernel at its best and largest. Under the slope, memory is the bound."
                    : "Press Measure device to add the arithmetic peak, where the slope ends.");
    }
    if (!isZoomed()) {
        const QCPRange shown = rates.value_or(QCPRange(1, 1000));
        plot().xAxis->setRange(intensities.lower / 2, intensities.upper * 2);
        plot().yAxis->setRange(shown.lower / 2.5, shown.upper * 2.5);
    }
}

void RooflinePlot::drawRoof(const std::string& device, const Roof& roof, std::size_t look) {
    QCPGraph* line = plot().addGraph();
    line->setPen(QPen(palette().text(), 1.5 * weight(), dashesOf(look)));
    const double ridge = roof.gflops.value_or(roof.gbPerS * 1e6) / roof.gbPerS;
    for (const double intensity : {1e-6, ridge, 1e7}) {
        line->addData(intensity, roof.gbPerS * std::min(intensity, ridge));
    }
    addToLegend(line, fontMetrics().elidedText(qt(device), Qt::ElideRight, 190));
    const QColor ink = toneColour(Tone::Neutral, palette());
    const double along = std::min(ridge / 3, 2.0);
    addText(qt(formatRounded(roof.gbPerS)) + " GB/s", ink, Qt::AlignRight | Qt::AlignBottom)
        ->position->setCoords(along, along * roof.gbPerS);
    if (roof.gflops) {
        addText(qt(formatRounded(*roof.gflops)) + " GFLOP/s in f32", ink, Qt::AlignLeft | Qt::AlignBottom)
            ->position->setCoords(ridge, *roof.gflops);
    }
}

} // namespace kernelscope
