// The part of PlotView that gives an axis its scale, ticks and labels.

#include "plots/plot_view.hpp"

#include <qcustomplot.h>

namespace kernelscope {
namespace {

/// Over one or two powers of ten, QCustomPlot spaces its ticks evenly, which leaves the lower half without
/// any.
class LogTicker : public QCPAxisTickerLog {
    QVector<double> createTickVector(double step, const QCPRange& range) override {
        if (range.lower <= 0 || range.upper < 5 * range.lower || range.upper > 100 * range.lower) {
            return QCPAxisTickerLog::createTickVector(step, range);
        }
        const double power = std::pow(10, std::floor(std::log10(range.lower)));
        QVector<double> ticks{1, 2, 5, 10, 20, 50, 100, 200, 500, 1000};
        std::ranges::for_each(ticks, [&](double& tick) { tick *= power; });
        return ticks;
    }
};

/// Labels microseconds in the unit that suits each tick.
template <typename Ticker>
class TimeTicker : public Ticker {
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                         int /*precision*/) override {
        const auto [scale, unit] = tick >= 1e6   ? std::pair(1e6, " s")
                                   : tick >= 1e3 ? std::pair(1e3, " ms")
                                                 : std::pair(1.0, " µs");
        return tick == 0 ? "0" : QString::number(tick / scale, 'g', 5) + unit;
    }
};

} // namespace

void PlotView::setUpMetricAxis(QCPAxis& axis, const Metric& metric, bool isLogarithmic) {
    axis.setLabel(metric.isTime() ? metric.title : QString("%1 (%2)").arg(metric.title, metric.unit));
    axis.setScaleType(isLogarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    if (metric.isTime()) {
        axis.setTicker(QSharedPointer<QCPAxisTicker>(
            isLogarithmic ? static_cast<QCPAxisTicker*>(new TimeTicker<LogTicker>)
                          : new TimeTicker<QCPAxisTicker>));
    } else {
        axis.setTicker(QSharedPointer<QCPAxisTicker>(isLogarithmic ? new LogTicker : new QCPAxisTicker));
    }
    axis.setNumberFormat("g");
    axis.setNumberPrecision(8);
}

} // namespace kernelscope
