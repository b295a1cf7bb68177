#include "style/words.hpp"

#include "style/plain_text.hpp"
#include "style/theme.hpp"

namespace kernelscope {
namespace {

QStringList numbersOf(const Extent& extent) {
    return {QString::number(extent.x), QString::number(extent.y), QString::number(extent.z)};
}

} // namespace

QString describeResult(const Result& row) {
    QStringList lines{
        QString("%1 %2: %3").arg(statusSymbol(row.status), qt(statusWords(row)), qt(row.label()))};
    if (isMeasured(row.status) && row.medianUs) {
        lines += qt(formatTime(*row.medianUs) +
                    (row.gbPerS ? ", " + formatRounded(*row.gbPerS, 3) + " GB/s" : ""));
    }
    lines += {qt(row.dispatchText()), qt(formatParameters(row.settings())), qt(deviceAndHost(row)),
              qt(row.message).left(300)};
    lines.removeAll("");
    return lines.join('\n');
}

QString cudaLaunch(QStringList blocks, QStringList threads) {
    const auto dim3 = [](QStringList& axes) {
        while (axes.size() > 1 && axes.back() == "1") {
            axes.removeLast();
        }
        return axes.size() == 1 ? axes.front() : "dim3(" + axes.join(", ") + ')';
    };
    return QString("<<<%1, %2>>>").arg(dim3(blocks), dim3(threads));
}

QString cudaLaunch(const Dispatch& dispatch) {
    return cudaLaunch(numbersOf(dispatch.groups()), numbersOf(dispatch.group.normalised()));
}

} // namespace kernelscope
