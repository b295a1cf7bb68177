#include "workers/worker_log.hpp"

#include "base/system.hpp"

#include <QLoggingCategory>

#include <atomic>
#include <cstdio>

namespace kernelscope {
namespace {

Q_LOGGING_CATEGORY(workerCategory, "kernelscope.worker", QtInfoMsg)
Q_LOGGING_CATEGORY(buildCategory, "kernelscope.build", QtInfoMsg)
Q_LOGGING_CATEGORY(launchCategory, "kernelscope.launch", QtInfoMsg)

/// Replaces Qt's own message handler, which may write to the system's journal when standard error is not a
/// terminal.
void writeToStandardError(QtMsgType type, const QMessageLogContext& context, const QString& message) {
    if (isTerminal(standardError)) {
        std::fputs("\r\x1b[K", stderr); // Erases a progress bar.
    }
    const QString entry = qFormatLogMessage(type, context, message) + '\n';
    std::fputs(qUtf8Printable(entry), stderr);
}

/// Names a job in the log, as in "saxpy.toml saxpy f32 2^20 TILE=16".
std::string titleInLog(const Result& row) {
    return std::string(trimmed(row.label() + ' ' + formatParameters(row.settings())));
}

std::string titleInLog(const Job& job) {
    // Result::of() gives the row of a job that has not run. The title needs no device.
    return titleInLog(Result::of(job, /*device=*/{}));
}

std::string describeRun(const query::Run& run) {
    std::string text = fmt::format("{} {}", nameOf(run.job.purpose), titleInLog(run.job));
    if (run.job.baseline) {
        text += ", against " + titleInLog(Job{run.job.baseline->workload});
        if (run.job.baseline->isOnHost) {
            text += " on the host";
        }
    }
    if (run.wantsRatesFirst) {
        text += "; but first measure the device's basic rates";
    }
    return text;
}

/// Returns an empty text for a query that is not worth a line. An array gets one line for all its pieces.
std::string describeQuery(const Query& query) {
    const auto describe = Overloaded{
        [](const query::ListDrivers&) -> std::string { return "list the drivers"; },
        [](const query::ListDevices& list) -> std::string {
            if (list.skippedDrivers.empty()) {
                return "list the devices";
            }
            return fmt::format("list the devices, without {}", fmt::join(list.skippedDrivers, ", "));
        },
        [](const query::OpenDevice& open) {
            return fmt::format("open device {}, {}", open.index, open.name);
        },
        [](const query::Survey&) -> std::string { return "measure the device's rates"; },
        [](const query::Transfer& transfer) { return "time transfers of " + formatBytes(transfer.bytes); },
        [](const query::Input& input) -> std::string {
            if (input.piece.first > 0) {
                return "";
            }
            return fmt::format("take array {}, {} values of {}", input.slot, input.piece.totalSize,
                               nameOf(input.piece.type));
        },
        [](const query::Run& run) { return describeRun(run); },
        [](const query::BuildAhead& ahead) { return "build ahead " + titleInLog(ahead.job); },
        [](const query::ListKernels&) -> std::string { return "list the kernels of a source"; },
        // The workers behind a relay have their own lines.
        [](const query::Relay&) { return std::string(); }};
    return std::visit(describe, query);
}

std::string describeOutcome(const Result& row) {
    std::string text = nameOf(row.status);
    if (row.pairedTimes) {
        text = fmt::format("{} pairs of samples", row.pairedTimes->candidateUs.size());
    } else if (row.medianUs) {
        text +=
            fmt::format(", median {}, samples {}", formatTime(*row.medianUs), row.sampleCount.value_or(0));
    }
    if (!row.message.empty()) {
        text += ": " + row.message;
    }
    return text;
}

/// Returns an empty text for a reply that is not worth a line, such as a heartbeat or a piece of an output.
std::string describeReply(const Reply& reply) {
    const auto describe = Overloaded{
        [](const reply::Hello& hello) {
            return fmt::format("running on {}, protocol {}", hello.host, hello.version);
        },
        [](const reply::Done&) -> std::string { return "done"; },
        [](const reply::Drivers& found) { return fmt::format("drivers {}", fmt::join(found.names, ", ")); },
        [](const reply::Devices& found) {
            std::vector<std::string> names;
            for (const DeviceInfo& device : found.devices) {
                names.push_back(device.name);
            }
            return fmt::format("devices {}", fmt::join(names, ", "));
        },
        [](const reply::Rates&) -> std::string { return "the rates are measured"; },
        [](const reply::Planned& planned) {
            return fmt::format("planned {}, {}", titleInLog(planned.row), planned.row.dispatchText());
        },
        [](const reply::Finished& finished) { return "finished, " + describeOutcome(finished.row); },
        [](const reply::Rejected& rejected) { return "rejected, " + rejected.mistake.describe(); },
        [](const reply::Built&) -> std::string { return "done building ahead"; },
        [](const reply::Kernels& found) { return fmt::format("kernels found: {}", found.kernels.size()); },
        [](const auto&) { return std::string(); }};
    return std::visit(describe, reply);
}

/// The line that announces a build. `what` follows the word "building", as in "to list kernels".
std::string describeBuild(const std::string& what, const std::string& source, const std::string& options) {
    return fmt::format("building {}, {} of source, options \"{}\"", what, formatBytes(source.size()),
                       options);
}

/// Describes a job file's launches after the first, as the file asks for them and without duplicates. A row
/// gives the grid and group of the first launch only.
std::vector<std::string> describeLaterLaunches(const Job& job) {
    std::vector<std::string> texts;
    if (job.isBuiltIn()) {
        return texts;
    }
    const std::vector<UserLaunch>& launches = job.user().launches;
    for (std::size_t index = 1; index < launches.size(); ++index) {
        const UserLaunch& launch = launches[index];
        const std::string text =
            fmt::format("then {}, {}", launch.kernel.text, formatDispatch({launch.grid, launch.group}));
        if (std::ranges::count(texts, text) == 0) {
            texts.push_back(text);
        }
    }
    return texts;
}

} // namespace

void enableLog() {
    QLoggingCategory::setFilterRules("kernelscope.*=true");
    qSetMessagePattern("%{time process} %{if-category}%{category}: %{endif}%{message}");
    qInstallMessageHandler(writeToStandardError);
}

WorkerLog::WorkerLog() {
    static std::atomic<std::uint64_t> count = 0;
    number_ = ++count;
}

QString WorkerLog::prefixedLine(const std::string& text) const {
    QString entry = QString::fromStdString(fmt::format("worker {}: {}", number_, text));
    // Names and messages come from users' files, and must not send escape sequences to the terminal.
    for (QChar& character : entry) {
        if (character.category() == QChar::Other_Control) {
            character = ' ';
        }
    }
    return entry;
}

void WorkerLog::started(const Connection& connection) const {
    qCDebug(workerCategory).noquote() << prefixedLine("started " + connection.describe());
}

void WorkerLog::lost(const std::string& cause) const {
    qCDebug(workerCategory).noquote() << prefixedLine("lost, " + cause);
}

void WorkerLog::dismissed() const {
    qCDebug(workerCategory).noquote() << prefixedLine("ended, no longer needed");
}

void WorkerLog::sent(const Query& query) {
    isSendingArray_ = std::holds_alternative<query::Input>(query);
    if (workerCategory().isDebugEnabled()) {
        logQuery(query);
    }
    if (buildCategory().isDebugEnabled()) {
        logBuildOfQuery(query);
    }
    const auto* run = std::get_if<query::Run>(&query);
    if (run != nullptr && launchCategory().isDebugEnabled()) {
        laterLaunches_ = describeLaterLaunches(run->job);
    }
}

void WorkerLog::received(const Reply& reply) {
    if (buildCategory().isDebugEnabled()) {
        logBuildOfReply(reply);
    }
    const auto* finished = std::get_if<reply::Finished>(&reply);
    if (finished != nullptr && launchCategory().isDebugEnabled()) {
        logLaunches(finished->row);
    }
    if (workerCategory().isDebugEnabled() && !isSendingArray_) {
        logReply(reply);
    }
}

void WorkerLog::logQuery(const Query& query) const {
    if (const std::string text = describeQuery(query); !text.empty()) {
        qCDebug(workerCategory).noquote() << prefixedLine("query: " + text);
    }
}

void WorkerLog::logReply(const Reply& reply) const {
    if (const std::string text = describeReply(reply); !text.empty()) {
        qCDebug(workerCategory).noquote() << prefixedLine("reply: " + text);
    }
}

void WorkerLog::logBuildOfQuery(const Query& query) {
    announcedBuild_.reset();
    sinceQuery_.start();
    if (const auto* list = std::get_if<query::ListKernels>(&query)) {
        qCDebug(buildCategory).noquote()
            << prefixedLine(describeBuild("to list kernels", list->source, list->options));
    } else if (const auto* ahead = std::get_if<query::BuildAhead>(&query)) {
        const UserProgram& program = *ahead->job.user().program;
        const std::string what =
            fmt::format("ahead {} from {}", titleInLog(ahead->job), program.source.label());
        qCDebug(buildCategory).noquote()
            << prefixedLine(describeBuild(what, program.source.text, program.buildOptions));
    }
}

void WorkerLog::logBuildOfReply(const Reply& reply) {
    if (const auto* planned = std::get_if<reply::Planned>(&reply)) {
        // A worker sends a job's plan before it builds, so the plan marks the start of the build. A user's
        // job is planned again after the build, and that second plan must not announce the same build again.
        const Result& row = planned->row;
        if (!row.build || (announcedBuild_ && *announcedBuild_ == *row.build)) {
            return;
        }
        announcedBuild_ = row.build;
        std::string what = titleInLog(row);
        if (!row.source.empty()) {
            what += " from " + row.source;
        }
        qCDebug(buildCategory).noquote()
            << prefixedLine(describeBuild(what, row.build->source, row.build->options));
    } else if (const auto* finished = std::get_if<reply::Finished>(&reply)) {
        if (finished->row.buildUs) {
            qCDebug(buildCategory).noquote()
                << prefixedLine("the build took " + formatTime(*finished->row.buildUs));
        }
    } else if (std::holds_alternative<reply::Built>(reply) || std::holds_alternative<reply::Kernels>(reply)) {
        // These replies carry no time, but their queries do nothing except build.
        const double microseconds = static_cast<double>(sinceQuery_.nsecsElapsed()) / 1e3;
        qCDebug(buildCategory).noquote() << prefixedLine("the build took " + formatTime(microseconds));
    }
}

void WorkerLog::logLaunches(const Result& row) const {
    // A row names its kernels only once they are built.
    if (!row.build || row.build->kernels.empty() || row.status == Status::Unsupported) {
        return;
    }
    std::vector<std::string> kernels;
    for (const KernelFacts& kernel : row.build->kernels) {
        kernels.push_back(kernel.name);
    }
    qCDebug(launchCategory).noquote()
        << prefixedLine(fmt::format("launched {}, {}; commands in each run: {}", fmt::join(kernels, "+"),
                                    row.dispatchText(), row.launches.value_or(0)));
    for (const std::string& launch : laterLaunches_) {
        qCDebug(launchCategory).noquote() << prefixedLine(launch);
    }
}

} // namespace kernelscope
