#pragma once

#include "formats/csv_stream.hpp"
#include "formats/npy.hpp"
#include "formats/results_file.hpp"
#include "workers/job_queue.hpp"

namespace kernelscope {

/// A further file that is made from all rows when the run has ended.
struct ReportFile {
    std::string path;
    const char* kind; ///< For a message, such as "a T4 file".
    const char* mark; ///< Text near the start of such a file. Any other file is not replaced.
    std::function<std::string(const std::deque<Result>& rows)> format;
};

/// Where a run's results go, besides the screen. An empty path is nowhere.
struct OutputOptions {
    std::string csv;
    std::string json;
    std::string trace;
    std::string dump;
    bool resumes = false;
    std::vector<ReportFile> reports;
};

/// Writes a run's files: the CSV and the dump while it goes on, and the others at its end. A write that fails
/// cancels the run.
class RunOutputs : public QObject {
    Q_OBJECT

public:
    /// Opens the files, so that a bad path is an InputError before anything runs. Marks the job whose output
    /// is to be dumped, and on resuming takes the finished jobs out of `batches`.
    RunOutputs(OutputOptions options, std::vector<Batch>& batches, JobQueue& queue);

    /// The rows of the jobs that were finished before the run was resumed.
    [[nodiscard]] const std::vector<Result>& earlierRows() const { return earlier_; }
    [[nodiscard]] bool hasFailed() const { return failure_.has_value(); }
    /// Writes what had to wait for the end, and tells the first thing that went wrong.
    std::optional<Diagnostic> finish();

private:
    void openDump(std::vector<Batch>& batches);
    void openCsv(std::vector<Batch>& batches);
    void collect(const Result& row);
    void restoreSamples();
    void guarded(const std::function<void()>& write);

    OutputOptions options_;
    JobQueue& queue_;
    std::unique_ptr<ResultsCsvStream> csv_;
    std::unique_ptr<NpyWriter> dump_;
    std::vector<Result> earlier_;
    ResultsFile results_;
    std::optional<Diagnostic> failure_;
};

} // namespace kernelscope
