#include "inspect/checker.hpp"

#include "inspect/check_jobs.hpp"

#include <QStandardPaths>

#include <cmath>

namespace kernelscope {
namespace {

/// Each report takes about 500 bytes of the log.
constexpr int mostReports = 100'000;

bool usesImages(const Job& job) {
    return !job.isBuiltIn() && std::ranges::any_of(job.user().buffers, [](const UserBuffer& each) {
        return each.image.has_value();
    });
}

std::string describeRun(const CheckReport::Run& run) {
    const Result& row = run.row;
    const std::string title = fmt::format(
        "{}{}{}", row.label(), row.settings().empty() ? "" : ' ' + formatParameters(row.settings()),
        row.group() ? ", " + row.dispatchText() : "");
    if (!isMeasured(row.status)) {
        return fmt::format("{}\n  {}: {}\n", title, nameOf(row.status), row.message);
    }
    std::vector<std::string> counts;
    counts.reserve(run.counts.size());
    for (std::size_t index = 0; index < run.counts.size(); ++index) {
        counts.push_back(fmt::format(
            "{:g} {}",
            std::round(1000 * static_cast<double>(run.counts.at(index)) / static_cast<double>(run.elements)) /
                1000,
            countedOperations.at(index)));
    }
    return fmt::format("{}\n  per element: {}\n", title, fmt::join(counts, ", "));
}

} // namespace

bool CheckReport::isClean() const {
    const auto ran = [](const Run& run) { return isMeasured(run.row.status); };
    return faults.empty() && std::ranges::any_of(runs, ran) && std::ranges::all_of(runs, [&](const Run& run) {
               return ran(run) || run.row.status == Status::Unsupported;
           });
}

const Result* CheckReport::causeOfFailure() const {
    if (wasCancelled()) {
        return &runs.back().row;
    }
    const auto failed =
        std::ranges::find_if(runs, [](const Run& run) { return !isMeasured(run.row.status); });
    return failed == runs.end() ? nullptr : &failed->row;
}

std::vector<Diagnostic> CheckReport::notes() const {
    std::vector<Diagnostic> all;
    for (const Fault& fault : faults) {
        all.push_back({fault.describe(), fault.place});
        if (fault.otherPlace && *fault.otherPlace != fault.place) {
            all.push_back({fmt::format("{}, with line {}", fault.kind, fault.place.line), *fault.otherPlace});
        }
    }
    for (const Run& run : runs) {
        std::ranges::copy(diagnosticsOf(run.row), std::back_inserter(all));
    }
    return all;
}

std::string CheckReport::describe() const {
    std::string text;
    for (const Fault& fault : faults) {
        text += fmt::format(
            "{}: {}\n",
            fault.place.file.empty() ? "(no line)" : fmt::format("{}:{}", fault.place.file, fault.place.line),
            fault.describe());
    }
    if (!loweredSizes.empty()) {
        text += fmt::format("This was found at {}. If the kernel is right only at some sizes, give one of "
                            "those with --size or --set.\n",
                            loweredSizes);
    }
    if (isCutShort) {
        text += "Oclgrind stopped reporting. Mend these, and check again.\n";
    }
    if (faults.empty()) {
        text += !isClean() ? "The check did not run to its end.\n"
                : looksForUninitialised
                    ? "No races, stray accesses, divergent barriers or uninitialised values were found.\n"
                    : "No races, stray accesses or divergent barriers were found. With images, Oclgrind "
                      "cannot look for uninitialised values.\n";
    }
    for (const Run& run : runs) {
        text += '\n' + describeRun(run);
    }
    return text;
}

Checker::Checker() {
    connect(&queue_, &JobQueue::printed, this, [this](const std::string& text) { printed_ += text; });
    connect(&queue_, &JobQueue::jobFinished, this, &Checker::digest);
    // Each job gets its own worker, since Oclgrind writes one log per process.
    connect(&queue_, &JobQueue::finished, this, &Checker::startNext);
}

QString oclgrindPath() {
    QString path = QStandardPaths::findExecutable("oclgrind");
    if (path.isEmpty()) {
        throw Unsupported(
            "this needs the simulator Oclgrind, which is not on the PATH. On Debian and Ubuntu: sudo apt "
            "install oclgrind");
    }
    return path;
}

void Checker::start(const std::vector<Job>& jobs) {
    // Disable the optimiser: it hoists loads out of their conditions, which causes false reports.
    QStringList wrapper{oclgrindPath(),
                        "--data-races",
                        "--inst-counts",
                        "--build-options",
                        "-cl-opt-disable",
                        "--local-mem-size",
                        "65536",
                        "--global-mem-size",
                        QString::number(GiB),
                        "--max-errors",
                        QString::number(mostReports),
                        "--log",
                        folder_.filePath("log")};
    // Oclgrind takes much that comes from an image for uninitialised.
    report_ = {.looksForUninitialised = std::ranges::none_of(jobs, usesImages)};
    queue_.setWrapper(report_.looksForUninitialised ? wrapper << "--uninitialized" : wrapper);
    waiting_.assign(jobs.begin(), jobs.end());
    startNext();
}

void Checker::cancel() {
    queue_.cancel();
}

void Checker::startNext() {
    if (waiting_.empty()) {
        std::ranges::sort(report_.faults, {}, [](const Fault& fault) {
            return std::tie(fault.place.file, fault.place.line, fault.kind);
        });
        emit finished();
        return;
    }
    printed_.clear();
    QFile::remove(folder_.filePath("log"));
    queue_.start(std::vector{Batch{checkingDevice(), {waiting_.front()}}});
    emit progressed(report_.runs.size(), report_.runs.size() + waiting_.size(),
                    Result::of(waiting_.front(), {}).label());
}

void Checker::digest(const Result& row) {
    const Job job = std::move(waiting_.front());
    waiting_.pop_front();
    QFile file(folder_.filePath("log"));
    const std::string log = file.open(QIODevice::ReadOnly) ? file.readAll().toStdString() : "";
    std::vector<Fault> found;
    addFaults(log, found);
    const auto isKnown = [&](const Fault& fault) {
        return std::ranges::count(report_.faults, fault.place, &Fault::place) > 0;
    };
    const bool isInDoubt =
        job.unshrunk && !std::ranges::all_of(found, isKnown) && row.status != Status::Cancelled;
    // A kernel may be right only at the job's own size, so a new finding is put to the test there.
    if (isInDoubt && isQuickToSimulate(job.unshrunk->user())) {
        return waiting_.push_front(*job.unshrunk);
    }
    if (isInDoubt && report_.loweredSizes.empty()) {
        report_.loweredSizes = fmt::format("{}, lowered from {}", formatParameters(row.sizes),
                                           formatParameters(parameterList(job.unshrunk->user().point.sizes)));
    }
    report_.runs.push_back({row, countOperations(printed_), elementCountOf(job)});
    addFaults(log, report_.faults);
    report_.isCutShort = report_.isCutShort || log.find("suppressing further errors") != std::string::npos;
    // The same source would fail to build again.
    const bool hasOneSource = !waiting_.empty() && waiting_.front().customSource() != nullptr;
    if (row.status == Status::Cancelled || (row.status == Status::BuildFailed && hasOneSource)) {
        waiting_.clear();
    }
}

} // namespace kernelscope

#include "moc_checker.cpp"
