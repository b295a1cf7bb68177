#pragma once

#include "formats/csv_stream.hpp"
#include "formats/npy.hpp"
#include "formats/results_file.hpp"
#include "workers/job_queue.hpp"

#include <QLockFile>

namespace kernelscope {

/// An extra output file, generated from all rows at the end of the run.
struct ExtraFile {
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
    std::vector<ExtraFile> extraFiles;
    /// For a search, whose jobs are not known in advance. It gets the rows of the file that is resumed, and
    /// returns those that belong to this search.
    std::function<std::vector<Result>(std::span<const Result>)> recall;

    [[nodiscard]] bool isCsvOnStandardOutput() const { return csv == "-"; }
};

/// Writes the CSV and the dump during a run, and the other files at its end. A failed write cancels the run.
class RunOutputs : public QObject {
    Q_OBJECT

public:
    /// Validates the paths, so that a bad one throws InputError before anything runs. Marks the job whose
    /// output is to be dumped. When resuming, removes the finished jobs from `batches`.
    RunOutputs(OutputOptions options, std::vector<Batch>& batches, JobQueue& queue);

    /// The rows of the jobs that were finished before the run was resumed.
    [[nodiscard]] const std::vector<Result>& earlierRows() const { return earlier_; }
    /// Whether there is a CSV file, and no write has failed so far.
    [[nodiscard]] bool hasSavedEveryRow() const { return csv_ && !failure_; }
    /// Writes the remaining files, and returns the error of the first write that failed, if any.
    std::optional<Diagnostic> finish();

private:
    void openDump(std::vector<Batch>& batches);
    void openCsv(std::vector<Batch>& batches);
    void collect(const Result& row);
    void restoreSamples();
    /// Does nothing once a write has failed. If this one fails, it cancels the run.
    void writeDuringRun(const std::function<void()>& write);
    /// Does nothing for an empty path. An earlier failure does not stop it, since this file may be on another
    /// disk.
    void writeAtEnd(const std::string& path, const std::function<void()>& write);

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
