#include "runs/run_outputs.hpp"

#include "analysis/job_key.hpp"
#include "formats/axis_columns.hpp"
#include "formats/results_json.hpp"
#include "runs/chrome_trace.hpp"

#include <QDir>

#include <set>

namespace kernelscope {
namespace {

void requireDistinct(const OutputOptions& options) {
    std::vector paths{options.csv, options.json, options.trace, options.dump};
    for (const ExtraFile& file : options.extraFiles) {
        paths.push_back(file.path);
    }
    std::set<QString> seen;
    for (const std::string& path : paths) {
        if (path.empty()) {
            continue;
        }
        const QString absolute = QFileInfo(QString::fromStdString(path)).absoluteFilePath();
        if (seen.contains(absolute)) {
            throw InputError("{} is named for two outputs; give each its own file", path);
        }
        seen.insert(absolute);
    }
}

/// Locks the file, since two runs that wrote to it would lose each other's rows. Returns null if there is
/// nothing to lock: no path, standard output, a pipe or a device. Throws InputError if another run has the
/// lock.
std::unique_ptr<QLockFile> lockResultsFile(const std::string& path) {
    const QFileInfo file(nameForWriting(path));
    if (path.empty() || path == "-" || (file.exists() && !file.isFile())) {
        return nullptr;
    }
    QFileInfo target(file.absoluteFilePath());
    if (file.exists()) {
        target.setFile(file.canonicalFilePath()); // A link and its target get the same lock.
    }
    auto lock = std::make_unique<QLockFile>(target.dir().filePath('.' + target.fileName() + ".lock"));
    // With a stale time of 1 ms, Qt takes over any lock that no living process holds, even one left on
    // another node.
    lock->setStaleLockTime(1);
    constexpr int lockWaitMilliseconds = 100;
    if (!lock->tryLock(lockWaitMilliseconds) && lock->error() == QLockFile::LockFailedError) {
        throw InputError("another run is writing {}; wait for it, or choose another name", path);
    }
    return lock;
}

} // namespace

RunOutputs::RunOutputs(OutputOptions options, std::vector<Batch>& batches, JobQueue& queue)
    : options_(std::move(options)), queue_(queue) {
    requireDistinct(options_);
    if (options_.resumes && (options_.csv.empty() || options_.isCsvOnStandardOutput())) {
        throw InputError("--resume continues the file that --csv names, and there is none");
    }
    locks_.push_back(lockResultsFile(options_.csv));
    locks_.push_back(lockResultsFile(options_.json));
    // An existing file is overwritten only if it is of the kind that would be written, so that a slip such as
    // `--trace job.toml` destroys nothing.
    requireReplaceableJson(options_.json);
    requireReplaceableTrace(options_.trace);
    for (const ExtraFile& file : options_.extraFiles) {
        requireReplaceable(file.path, file.mark, file.kind);
    }
    // A .npy file starts with the signature \x93NUMPY. It is in lower case here, as the comparison requires.
    requireReplaceable(options_.dump, "\x93numpy", "a .npy file");
    const bool needsAllRows =
        !options_.json.empty() || !options_.trace.empty() || !options_.extraFiles.empty();
    if (needsAllRows) {
        connect(&queue, &JobQueue::jobFinished, this, &RunOutputs::collect);
    }
    if (!options_.dump.empty()) {
        openDump(batches);
    }
    if (!options_.csv.empty()) {
        openCsv(batches);
    }
}

std::string RunOutputs::resultsFileName() const {
    const bool hasCsvFile = !options_.csv.empty() && !options_.isCsvOnStandardOutput();
    const std::string& path = hasCsvFile ? options_.csv : options_.json;
    return QFileInfo(QString::fromStdString(path)).fileName().toStdString();
}

void RunOutputs::collect(const Result& row) {
    results_.rows.push_back(row);
}

void RunOutputs::openDump(std::vector<Batch>& batches) {
    if (batches.size() != 1 || batches.front().jobs.size() != 1) {
        throw InputError("--dump saves the output of one job; give one device, case, variant, type and size");
    }
    Job& job = batches.front().jobs.front();
    job.returnsOutput = true;
    // The dump gets the shape of a job file's first buffer. For a built-in case the shape stays empty, and
    // the dump is a flat array.
    std::vector<std::uint64_t> shape;
    if (!job.isBuiltIn() && !job.user().buffers.empty()) {
        shape = job.user().buffers.front().shape;
    }
    dump_ = std::make_unique<NpyWriter>(options_.dump, shape);
    connect(&queue_, &JobQueue::outputReceived, this, [this](const ArrayPiece& piece) {
        writeDuringRun([&] { dump_->append(piece.view(), piece.totalSize); });
    });
}

void RunOutputs::openCsv(std::vector<Batch>& batches) {
    // A job's sizes and parameters each get a column in the CSV. All jobs of a run have the same names for
    // them, so the blank row of the first job tells which columns are needed.
    std::deque<Result> sample;
    if (!batches.empty() && !batches.front().jobs.empty()) {
        sample.push_back(Result::of(batches.front().jobs.front(), {}));
    }
    // Mending drops cancelled rows and an incomplete last line, and adds the columns that are missing.
    // Without --resume, `mended` stays empty, so no job counts as finished.
    MendedCsv mended;
    if (options_.resumes) {
        mended = mendResultsCsv(options_.csv, axisColumnsOf(sample));
    }
    if (options_.recall) {
        earlier_ = options_.recall(mended.rows);
    } else {
        earlier_ = removeFinishedJobs(batches, mended.rows);
    }
    if (!earlier_.empty() && !options_.json.empty() && isResultsJson(options_.json)) {
        restoreSamples();
    }
    results_.rows.assign(earlier_.begin(), earlier_.end());
    csv_ = std::make_unique<ResultsCsvStream>(options_.csv, mended.layout);
    connect(&queue_, &JobQueue::jobFinished, this,
            [this](const Result& row) { writeDuringRun([&] { csv_->append(row); }); });
}

// The CSV holds no samples, so recover them from the interrupted run's JSON file before it is overwritten.
void RunOutputs::restoreSamples() {
    std::unordered_map<std::string, Result> wholeRows;
    for (const Result& row : readResultsJson(options_.json).rows) {
        // A row from the JSON file matches the earlier row that gives the same line of CSV.
        wholeRows[resultsCsvRow(row)] = row;
    }
    for (Result& row : earlier_) {
        if (const auto whole = wholeRows.find(resultsCsvRow(row)); whole != wholeRows.end()) {
            row = whole->second;
        }
    }
}

std::optional<Diagnostic> RunOutputs::finish() {
    writeAtEnd(options_.json, [&] { writeResultsJson(options_.json, results_); });
    for (const ExtraFile& file : options_.extraFiles) {
        writeAtEnd(file.path, [&] { writeFileAtomically(file.path, file.format(results_.rows)); });
    }
    writeAtEnd(options_.trace,
               [&] { writeFileAtomically(options_.trace, formatChromeTrace(results_.rows)); });
    return failure_;
}

void RunOutputs::writeAtEnd(const std::string& path, const std::function<void()>& write) {
    if (path.empty()) {
        return;
    }
    try {
        write();
    } catch (const InputError& error) {
        if (!failure_) {
            failure_ = error.diagnostic();
        }
    }
}

void RunOutputs::writeDuringRun(const std::function<void()>& write) {
    if (failure_) {
        return;
    }
    try {
        write();
    } catch (const InputError& error) {
        failure_ = error.diagnostic();
        // The call is queued, because this runs inside one of the queue's own signals.
        QMetaObject::invokeMethod(&queue_, &JobQueue::cancel, Qt::QueuedConnection);
    }
}

} // namespace kernelscope

#include "moc_run_outputs.cpp"
