#pragma once

#include "workers/worker_process.hpp"

#include <vector>

namespace kernelscope {

/// Runs batches of jobs through workers. Devices take turns, since a job on one would disturb the timing of
/// a job on another. A worker that is lost costs the row of its job, and the next job gets a new one.
class JobQueue : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    void start(std::vector<Batch> batches);

    /// The running job gets a cancelled row, and the jobs after it get none.
    void cancel();

    [[nodiscard]] bool isRunning() const { return batch_ < batches_.size(); }
    [[nodiscard]] std::size_t jobCount() const { return jobCount_; }
    [[nodiscard]] std::size_t finishedCount() const { return finishedCount_; }

signals:
    void jobStarted(const kernelscope::Result& row);
    void outputReceived(const kernelscope::ArrayPiece& piece);
    void jobFinished(const kernelscope::Result& row);
    void warned(const std::string& warning);
    void finished();

private:
    void startJob();
    void announce();
    void sendNextRequest();
    void handle(const Reply& reply);
    void handleLoss(Status status, const std::string& cause);
    void setAgainstHost(Result& row);
    void finishJob(Result row);
    [[nodiscard]] const Job& job() const { return batches_.at(batch_).jobs.at(job_); }

    std::vector<Batch> batches_;
    std::size_t batch_ = 0;
    std::size_t job_ = 0;
    std::size_t jobCount_ = 0;
    std::size_t finishedCount_ = 0;
    Result row_; ///< The running job's, as far as it is known.

    std::optional<double> copyRate_; ///< Of the batch's device; 0 if it could not be measured.
    bool isMeasuringCopyRate_ = false;
    std::map<std::tuple<std::string, ElementType, std::uint64_t>, double> hostMedians_;

    WorkerProcess::Handle worker_;
    std::string host_;
    const HostArray* sentValues_ = nullptr;
    std::uint64_t sentCount_ = 0;
};

} // namespace kernelscope
