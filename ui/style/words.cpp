#include "style/words.hpp"

#include "analysis/device_names.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <QSysInfo>

namespace kernelscope {
namespace {

struct StatusWording {
    const char* alone;
    const char* afterOne;
    const char* afterMany;
};

const StatusWording& wordingOf(Status status) {
    static constexpr auto wordings = std::to_array<StatusWording>({
        {"Passed", "passed", "passed"},
        {"Wrong result", "wrong", "wrong"},
        {"Not checked", "not checked", "not checked"},
        {"Not supported", "not supported", "not supported"},
        {"Does not compile", "does not compile", "do not compile"},
        {"Failed to run", "failed to run", "failed to run"},
        {"Timed out", "timed out", "timed out"},
        {"Crashed", "crashed", "crashed"},
        {"Cancelled", "cancelled", "cancelled"},
    });
    static_assert(wordings.size() == EnumNames<Status>::names.size());
    return wordings.at(static_cast<std::size_t>(status));
}

QStringList numbersOf(const Extent& extent) {
    return {QString::number(extent.x), QString::number(extent.y), QString::number(extent.z)};
}

} // namespace

QString statusWords(Status status) {
    return wordingOf(status).alone;
}

QString statusWords(const Result& row) {
    const bool isJobsFault = row.status == Status::BuildFailed && row.isFromJobFile &&
                             (row.causeInFile || row.message.find("Traceback") != std::string::npos);
    return isJobsFault ? "Mistake in the job" : statusWords(row.status);
}

QString sentenceOf(const std::string& message) {
    const QString text = qt(message);
    return text.left(1).toUpper() + text.mid(1) + (text.endsWith('.') ? "" : ".");
}

QString countWords(std::size_t count, Status status) {
    return QString("%1 %2").arg(count).arg(count == 1 ? wordingOf(status).afterOne
                                                      : wordingOf(status).afterMany);
}

QString tallyWords(const Tally& tally) {
    return qt(tally.summary(
        [](std::size_t count, Status status) { return countWords(count, status).toStdString(); }));
}

std::string deviceAndHost(const Result& row) {
    const bool isHere = row.host.empty() || qt(row.host) == QSysInfo::machineHostName();
    return shortDeviceName(row.device) + (isHere ? "" : '@' + row.host);
}

QString describeResult(const Result& row) {
    QStringList lines{QString("%1 %2: %3").arg(statusSymbol(row.status), statusWords(row), qt(row.label()))};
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
