#pragma once

#include "workers/campaign.hpp"
#include "workers/worker_process.hpp"

#include <unordered_map>

namespace kernelscope {

/// Runs a campaign's jobs through workers, one at a time, since a job on one device would disturb the timing
/// of a job on another. A worker that is lost costs the row of its job, and the next job gets a new one.
class JobQueue : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// `command` repeats the run, and is kept with its rows.
    void start(std::shared_ptr<Campaign> campaign, std::string command = {});
    void start(std::vector<Batch> batches);
    /// The running job gets a cancelled row, and the jobs after it get none.
    void cancel();

    [[nodiscard]] bool isRunning() const { return device_ != nullptr; }
    [[nodiscard]] std::size_t jobCount() const;
    [[nodiscard]] std::size_t finishedCount() const { return finishedCount_; }

signals:
    void jobStarted(const kernelscope::Result& row);
    void outputReceived(const kernelscope::ArrayPiece& piece);
    void jobFinished(const kernelscope::Result& row);
    void warned(const std::string& warning);
    void finished();

private:
    void startJob();
    void switchTo(const DeviceInfo* device);
    void announce();
    void sendNextRequest();
    void handle(const Reply& reply);
    void handleLoss(Status status, const std::string& cause);
    void beginRecord(const DeviceRates& rates);
    void complete(Result& row);
    void finishJob(Result row);

    std::shared_ptr<Campaign> campaign_;
    std::string command_;
    std::size_t finishedCount_ = 0;

    const DeviceInfo* device_ = nullptr; ///< Null between runs.
    Job job_;
    Result row_;                           ///< The running job's, as far as it is known.
    std::shared_ptr<const RunRecord> run_; ///< Null until the device's rates have been asked for.
    bool isMeasuringRates_ = false;
    /// By a hash of the source. All sizes of a sweep share one build, whose PTX can take 100 KiB.
    std::unordered_map<std::size_t, std::shared_ptr<const Build>> builds_;

    WorkerProcess::Handle worker_;
    std::string host_;
    const HostArray* sentValues_ = nullptr;
    std::uint64_t sentCount_ = 0;
};

} // namespace kernelscope
