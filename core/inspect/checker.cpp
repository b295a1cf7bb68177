#include "inspect/checker.hpp"

#include "inspect/check_jobs.hpp"
#include "inspect/oclgrind_command.hpp"

namespace kernelscope {
namespace {

/// The most reports that Oclgrind may write for one job. This bounds the log, in which each takes about 500
/// bytes.
constexpr int mostReports = 100'000;

bool usesImages(const Job& job) {
    if (job.isBuiltIn()) {
        return false;
    }
    return std::ranges::any_of(job.user().buffers,
                               [](const UserBuffer& each) { return each.image.has_value(); });
}

} // namespace

bool CheckReport::isClean() const {
    // Nothing is timed here: isMeasured() only says that the status is Passed or Unchecked.
    bool hasAnyRun = false;
    for (const Run& run : runs) {
        if (isMeasured(run.row.status)) {
            hasAnyRun = true;
        } else if (run.row.status != Status::Unsupported) {
            return false;
        }
    }
    return hasAnyRun && faults.empty();
}

const Result* CheckReport::causeOfFailure() const {
    if (wasCancelled()) {
        return &runs.back().row;
    }
    for (const Run& run : runs) {
        if (!isMeasured(run.row.status)) {
            return &run.row;
        }
    }
    return nullptr;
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
        for (const Diagnostic& error : diagnosticsOf(run.row)) {
            all.push_back(error);
        }
    }
    return all;
}

Checker::Checker() {
    connect(&queue_, &JobQueue::printed, this, [this](const std::string& text) { printed_ += text; });
    connect(&queue_, &JobQueue::jobFinished, this, &Checker::digest);
    // Each job gets its own worker, since Oclgrind writes one log per process.
    connect(&queue_, &JobQueue::finished, this, &Checker::startNext);
}

void Checker::start(const std::vector<Job>& jobs) {
    // These become Oclgrind's environment variables. The optimiser is disabled, since it hoists loads out of
    // their conditions, which causes false reports.
    std::map<QString, QString> settings{{"DATA_RACES", "1"},
                                        {"INST_COUNTS", "1"},
                                        {"BUILD_OPTIONS", "-cl-opt-disable"},
                                        {"LOCAL_MEM_SIZE", "65536"},
                                        {"GLOBAL_MEM_SIZE", QString::number(GiB)},
                                        {"MAX_ERRORS", QString::number(mostReports)},
                                        {"LOG", folder_.filePath("log")}};
    // Oclgrind wrongly reports many values that come from an image as uninitialised.
    report_ = {.looksForUninitialised = std::ranges::none_of(jobs, usesImages)};
    if (report_.looksForUninitialised) {
        settings["UNINITIALIZED"] = "1";
    }
    queue_.setWrapper(oclgrindCommand(settings));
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
    std::string log;
    if (file.open(QIODevice::ReadOnly)) {
        log = file.readAll().toStdString();
    }
    // This job's faults are first read on their own, since they are dropped if the job has to run again.
    std::vector<Fault> found;
    addFaults(log, found);
    // A fault is known if an earlier job had one on the same line. The kind does not matter, since that line
    // is reported already, and running the job again would only cost time.
    const auto isKnown = [&](const Fault& fault) {
        return std::ranges::count(report_.faults, fault.place, &Fault::place) > 0;
    };
    // A kernel may be right only at the job's own size. So a new fault at a lowered size is in doubt, and the
    // job runs again at its own size if that is quick enough. `unshrunk` is the job as the user gave it, and
    // is null unless its size was lowered.
    const bool hasNewFault = !std::ranges::all_of(found, isKnown);
    const bool isInDoubt = job.unshrunk && hasNewFault && row.status != Status::Cancelled;
    if (isInDoubt && isQuickToSimulate(job.unshrunk->user())) {
        waiting_.push_front(*job.unshrunk);
        return;
    }
    if (isInDoubt && report_.loweredSizes.empty()) {
        report_.loweredSizes = fmt::format("{}, lowered from {}", formatParameters(row.sizes),
                                           formatParameters(parameterList(job.unshrunk->user().point.sizes)));
    }
    report_.runs.push_back({row, countOperations(printed_), elementCountOf(job)});
    addFaults(log, report_.faults);
    // Oclgrind writes this when it has reached mostReports.
    if (log.find("suppressing further errors") != std::string::npos) {
        report_.isCutShort = true;
    }
    // All jobs of a user's kernel have one source, so after a failed build the rest would most likely
    // repeat its error. The check has failed either way.
    const bool hasOneSource = !waiting_.empty() && waiting_.front().customSource() != nullptr;
    if (row.status == Status::Cancelled || (row.status == Status::BuildFailed && hasOneSource)) {
        waiting_.clear();
    }
}

} // namespace kernelscope

#include "moc_checker.cpp"
