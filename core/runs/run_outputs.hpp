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
    /// Text near the start of such a file, given in lower case. A file without it is not overwritten.
    const char* mark;
    std::function<std::string(const std::deque<Result>& rows)> format;
};

/// The files to which a run's results are written. An empty path disables that output.
struct OutputOptions {
    std::string csv;
    std::string json;
    std::string trace;
    std::string dump; ///< A .npy file for the output values of the run's only job.
    bool resumes = false;
    std::vector<ExtraFile> extraFiles;
    /// Set only for a search, whose jobs are not known in advance. The function gets the rows of the CSV file
    /// that is resumed, and returns those that belong to this search.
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
    /// The name of the CSV file, or else of the JSON file, without its folder. Empty if there is neither.
    [[nodiscard]] std::string resultsFileName() const;
    /// Writes the remaining files, and returns the error of the first write that failed, if any.
    std::optional<Diagnostic> finish();

private:
    /// Marks the only job to return its output, and writes that output to the dump as it arrives.
    void openDump(std::vector<Batch>& batches);
    /// Starts to write rows to the CSV file. When resuming, it first reads the earlier rows from the file,
    /// and removes their jobs from `batches`.
    void openCsv(std::vector<Batch>& batches);
    /// Stores a row for the files that are written at the end.
    void collect(const Result& row);
    /// Replaces each earlier row by its fuller copy from the JSON file, if that has one.
    void restoreSamples();
    /// Calls `write`, unless an earlier write has failed. If `write` fails, the run is cancelled.
    void writeDuringRun(const std::function<void()>& write);
    /// Calls `write`, unless `path` is empty. It does so even after an earlier write has failed, since this
    /// file may be on another disk.
    void writeAtEnd(const std::string& path, const std::function<void()>& write);

    OutputOptions options_;
    JobQueue& queue_;
    std::vector<std::unique_ptr<QLockFile>> locks_;
    std::unique_ptr<ResultsCsvStream> csv_;
    std::unique_ptr<NpyWriter> dump_;
    std::vector<Result> earlier_;
    ResultsFile results_;               ///< The rows for the files that are written at the end.
    std::optional<Diagnostic> failure_; ///< The error of the first write that failed.
};

} // namespace kernelscope
