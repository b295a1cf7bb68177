#pragma once

#include <qcustomplot.h>

namespace kernelscope {

/// Puts axis ticks at powers of two, with labels such as 2²⁰.
class SizeTicker : public QCPAxisTicker {
public:
    explicit SizeTicker(int mostTicks = 11) { setTickCount(mostTicks); }

private:
    /// The step is the difference between the exponents of neighbouring ticks.
    double getTickStep(const QCPRange& range) override {
        return std::max(std::ceil(std::log2(range.upper / range.lower) / tickCount()), 1.0);
    }

    QVector<double> createTickVector(double step, const QCPRange& range) override {
        QVector<double> ticks;
        const auto stride = static_cast<int>(step);
        // Sizes have 64 bits. The ticks go on to the first one beyond the range.
        for (int exponent = 0; exponent <= 64 && std::exp2(exponent - stride) <= range.upper;
             exponent += stride) {
            ticks.append(std::exp2(exponent));
        }
        return ticks;
    }

    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/,
                         int /*precision*/) override {
        QString label = "2";
        for (const QChar digit : QString::number(std::lround(std::log2(tick)))) {
            label += QStringView(u"⁰¹²³⁴⁵⁶⁷⁸⁹")[digit.digitValue()];
        }
        return label;
    }
};

} // namespace kernelscope
