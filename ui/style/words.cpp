#include "style/words.hpp"

#include "style/plain_text.hpp"
#include "style/theme.hpp"

namespace kernelscope {
namespace {

/// "256" or "dim3(16, 16)". Trailing axes of size 1 are left out.
QString dim3Text(QStringList axes) {
    while (axes.size() > 1 && axes.back() == "1") {
        axes.removeLast();
    }
    if (axes.size() == 1) {
        return axes.front();
    }
    return "dim3(" + axes.join(", ") + ')';
}

QStringList numbersOf(const Extent& extent) {
    return {QString::number(extent.x), QString::number(extent.y), QString::number(extent.z)};
}

} // namespace

QString describeResult(const Result& row) {
    constexpr qsizetype longestMessage = 300;
    QStringList lines{
        QString("%1 %2: %3").arg(statusSymbol(row.status), qt(statusWords(row)), qt(row.label()))};
    if (isMeasured(row.status) && row.medianUs) {
        std::string speed = formatTime(*row.medianUs);
        if (row.gbPerS) {
            speed += ", " + formatRounded(*row.gbPerS, 3) + " GB/s";
        }
        lines += qt(speed);
    }
    lines += {qt(row.dispatchText()), qt(formatParameters(row.settings())), qt(deviceAndHost(row)),
              qt(row.message).left(longestMessage)};
    lines.removeAll("");
    return lines.join('\n');
}

QString cudaLaunch(QStringList blocks, QStringList threads) {
    return QString("<<<%1, %2>>>").arg(dim3Text(std::move(blocks)), dim3Text(std::move(threads)));
}

QString cudaLaunch(const Dispatch& dispatch) {
    return cudaLaunch(numbersOf(dispatch.groups()), numbersOf(dispatch.group.normalised()));
}

} // namespace kernelscope
