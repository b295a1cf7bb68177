#pragma once

#include "analysis/tally.hpp"
#include "runs/run_outputs.hpp"

namespace kernelscope {

/// A campaign on a queue, with the files that its rows go to. It counts how the jobs end. Front ends follow
/// it through the queue's signals:
///
///     const auto run = openRun(prepareRun(options, outputs, chooseDevices), queue);
///     connect(&queue, &JobQueue::jobFinished, run.get(), showRow);
///     run->start();
///     // ... and once the queue has emitted `finished`:
///     const std::optional<Diagnostic> failure = run->finish();
class ActiveRun : public QObject {
public:
    /// For a campaign that writes no files.
    ActiveRun(JobQueue& queue, std::shared_ptr<Campaign> campaign);
    /// `command` is the command line that repeats the run. It is stored with the rows.
    ActiveRun(JobQueue& queue, std::shared_ptr<Campaign> campaign, std::unique_ptr<RunOutputs> files,
              std::string command);

    /// The rows get `name` as the name of their run.
    void start(const std::string& name = {});
    /// Writes the files that need all rows. Returns the error of the first write that failed, or else the
    /// mistake in a job file that ended the run, if there was one.
    std::optional<Diagnostic> finish();

    [[nodiscard]] JobQueue& queue() const { return queue_; }
    /// The rows that a resumed run has found in its CSV file.
    [[nodiscard]] std::span<const Result> earlierRows() const;
    /// How many jobs have ended with each status, including those of earlierRows().
    [[nodiscard]] const Tally& tally() const { return tally_; }
    /// The name for a run that has no other: that of its results file, so that it stays when the run is
    /// resumed.
    [[nodiscard]] std::string defaultName() const;
    /// Whether every row so far is in a CSV file, and would therefore survive a crash.
    [[nodiscard]] bool hasSavedEveryRow() const { return files_ && files_->hasSavedEveryRow(); }

private:
    JobQueue& queue_;
    std::shared_ptr<Campaign> campaign_;
    std::unique_ptr<RunOutputs> files_; ///< Null if no files are written.
    std::string command_;
    Tally tally_;
};

} // namespace kernelscope
