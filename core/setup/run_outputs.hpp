#pragma once

#include "formats/npy.hpp"
#include "formats/results_csv.hpp"
#include "workers/job_queue.hpp"

namespace kernelscope {

/// Where a run's results go, besides the screen. An empty path is nowhere.
struct OutputOptions {
    std::string csv;
    std::string dump;
};

/// Writes a run's files while it goes on. A write that fails cancels the run.
class RunOutputs : public QObject {
    Q_OBJECT

public:
    /// Opens the files, so that a bad path is an InputError before anything runs, and marks the job whose
    /// output is to be dumped.
    RunOutputs(const OutputOptions& options, std::vector<Batch>& batches, JobQueue& queue);

    [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

private:
    void guarded(JobQueue& queue, const std::function<void()>& write);

    std::optional<ResultsCsvStream> csv_;
    std::optional<NpyWriter> dump_;
    std::optional<std::string> failure_;
};

} // namespace kernelscope
