#include "analysis/status_words.hpp"

#include "analysis/device_names.hpp"

#include <QString>
#include <QSysInfo>

namespace kernelscope {
namespace {

/// A status on its own ("Does not compile"), after the count 1 ("1 does not compile"), and after other
/// counts.
struct StatusWording {
    const char* alone;
    const char* afterOne;
    const char* afterMany;
};

const StatusWording& wordingOf(Status status) {
    // In the order of the enum Status.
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

} // namespace

std::string statusWords(Status status) {
    return wordingOf(status).alone;
}

std::string statusWords(const Result& row) {
    if (row.status == Status::BuildFailed && row.isFromJobFile) {
        // This status covers both a compiler's error and a mistake in the job. A mistake shows in one of two
        // ways: `causeInFile` names a line, which it never does for a compiler's error, or the message holds
        // a traceback from one of the job's Python functions.
        const bool isPythonError = row.message.find("Traceback") != std::string::npos;
        if (row.causeInFile || isPythonError) {
            return "Mistake in the job";
        }
    }
    return statusWords(row.status);
}

std::string countWords(std::size_t count, Status status) {
    const StatusWording& wording = wordingOf(status);
    return fmt::format("{} {}", count, count == 1 ? wording.afterOne : wording.afterMany);
}

std::string tallyWords(const Tally& tally) {
    return tally.summary(countWords);
}

Tone toneOf(Status status) {
    if (status == Status::Passed) {
        return Tone::Good;
    }
    if (status == Status::Unchecked) {
        return Tone::Caution;
    }
    if (isFailure(status)) {
        return Tone::Bad;
    }
    return Tone::Neutral;
}

std::string deviceAndHost(const Result& row) {
    if (row.host.empty() || row.host == recordedHost ||
        row.host == QSysInfo::machineHostName().toStdString()) {
        return deviceTitle(row.device, row.host);
    }
    return shortDeviceName(row.device) + '@' + row.host;
}

} // namespace kernelscope
