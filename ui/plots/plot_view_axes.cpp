// The part of PlotView that gives an axis its scale, ticks and labels.

#include "plots/plot_view.hpp"

#include <qcustomplot.h>

namespace kernelscope {
namespace {

/// A logarithmic ticker that puts ticks at 1, 2 and 5 when the range spans only one or two powers of ten.
/// QCustomPlot would space them evenly by value, which leaves the lower half of the axis without any.
class LogTicker : public QCPAxisTickerLog {
    QVector<double> createTickVector(double step, const QCPRange& range) override {
        const bool suitsDefaultTicks =
            range.lower <= 0 || range.upper < 5 * range.lower || range.upper > 100 * range.lower;
        if (suitsDefaultTicks) {
            return QCPAxisTickerLog::createTickVector(step, range);
        }
        const double power = std::pow(10, std::floor(std::log10(range.lower)));
        // The range starts below 10 times `power` and spans at most a factor of 100, so it ends below 1000
        // times.
        QVector<double> ticks{1, 2, 5, 10, 20, 50, 100, 200, 500, 1000};
        for (double& tick : ticks) {
            tick *= power;
        }
        return ticks;
    }
};

/// Labels microseconds in the unit that suits each tick.
template <typename Ticker>
class TimeTicker : public Ticker {
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                         int /*precision*/) override {
        if (tick == 0) {
            return "0";
        }
        if (tick >= 1e6) {
            return QString::number(tick / 1e6, 'g', 5) + " s";
        }
        if (tick >= 1e3) {
            return QString::number(tick / 1e3, 'g', 5) + " ms";
        }
        return QString::number(tick, 'g', 5) + " µs";
    }
};

QSharedPointer<QCPAxisTicker> tickerFor(const Metric& metric, bool isLogarithmic) {
    if (metric.isTime() && isLogarithmic) {
        return QSharedPointer<TimeTicker<LogTicker>>::create();
    }
    if (metric.isTime()) {
        return QSharedPointer<TimeTicker<QCPAxisTicker>>::create();
    }
    if (isLogarithmic) {
        return QSharedPointer<LogTicker>::create();
    }
    return QSharedPointer<QCPAxisTicker>::create();
}

} // namespace

void PlotView::setRangeFromZero(QCPAxis& axis, double end) {
    axis.setRange(0, end > 0 ? end : 100);
}

void PlotView::setUpMetricAxis(QCPAxis& axis, const Metric& metric, bool isLogarithmic) {
    if (metric.isTime()) {
        axis.setLabel(metric.title); // Each tick has its own unit.
    } else {
        axis.setLabel(QString("%1 (%2)").arg(metric.title, metric.unit));
    }
    axis.setScaleType(isLogarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    axis.setTicker(tickerFor(metric, isLogarithmic));
    axis.setNumberFormat("g");
    axis.setNumberPrecision(8);
}

} // namespace kernelscope
