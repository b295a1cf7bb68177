#pragma once

#include "formats/csv_stream.hpp"
#include "formats/npy.hpp"
#include "formats/results_file.hpp"
#include "workers/job_queue.hpp"

#include <QLockFile>

namespace kernelscope {

/// An extra output file, generated from all rows at the end of the run.
struct ReportFile {
    std::string path;
    const char* kind; ///< For a message, such as "a T4 file".
    const char* mark; ///< Text near the start of such a file. A file without it is not overwritten.
    std::function<std::string(const std::deque<Result>& rows)> format;
};

/// The files to which a run's results are written. An empty path disables that output.
struct OutputOptions {
    std::string csv;
    std::string json;
    std::string trace;
    std::string dump;
    bool resumes = false;
    std::vector<ReportFile> reports;
    /// Picks the resumed file's rows that belong to a run whose jobs are not known in advance.
    std::function<std::vector<Result>(std::span<const Result>)> recall;
};

/// Writes the CSV and the dump during a run, and the other files at its end. A failed write cancels the run.
class RunOutputs : public QObject {
    Q_OBJECT

public:
    /// Checks the paths, so that a bad one throws InputError before anything runs. Marks the job whose output
    /// is to be dumped. When resuming, removes the finished jobs from `batches`.
    RunOutputs(OutputOptions options, std::vector<Batch>& batches, JobQueue& queue);

    /// The rows of the jobs that were finished before the run was resumed.
    [[nodiscard]] const std::vector<Result>& earlierRows() const { return earlier_; }
    [[nodiscard]] bool hasFailed() const { return failure_.has_value(); }
    /// Writes the remaining files, and returns the first error, if any.
    std::optional<Diagnostic> finish();

private:
    void openDump(std::vector<Batch>& batches);
    void openCsv(std::vector<Batch>& batches);
    void collect(const Result& row);
    void restoreSamples();
    void guarded(const std::function<void()>& write);

    OutputOptions options_;
    JobQueue& queue_;
    std::vector<std::unique_ptr<QLockFile>> locks_;
    std::unique_ptr<ResultsCsvStream> csv_;
    std::unique_ptr<NpyWriter> dump_;
    std::vector<Result> earlier_;
    ResultsFile results_;
    std::optional<Diagnostic> failure_;
};

} // namespace kernelscope
