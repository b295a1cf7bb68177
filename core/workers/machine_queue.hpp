#pragma once

#include "workers/campaign.hpp"
#include "workers/job_events.hpp"
#include "workers/worker_process.hpp"

#include <unordered_map>

namespace kernelscope {

/// Runs one machine's share of a campaign, a job at a time. A worker that is lost costs the row of its job,
/// and the next job gets a new one. A machine that is lost costs that row, and the jobs after it get none.
class MachineQueue : public QObject {
    Q_OBJECT

public:
    /// Workers run within the command `wrapper`, if there is one.
    MachineQueue(JobEvents& events, Route route, QStringList wrapper);

    void start(std::shared_ptr<Campaign> campaign, std::string command);

    /// Lets a worker, with its data and the device's rates, serve one run after another for some minutes.
    void setKeepsWorker(bool keeps);
    /// The running job gets a cancelled row, and the jobs after it get none.
    void cancel();

    [[nodiscard]] bool isRunning() const { return device_ != nullptr; }

    /// The mistake in a job file that ended the latest run.
    [[nodiscard]] const std::optional<Diagnostic>& rejection() const { return rejection_; }

signals:
    void jobFinished(const kernelscope::Result& row);
    void finished();

private:
    void startJob();
    void switchTo(const DeviceInfo* device);
    void announce();
    void sendNextRequest();
    void startWorker();
    void dropWorker();
    [[nodiscard]] Request nextPieceOrRun();
    void handle(const Reply& reply);
    void handleLoss(Status status, const std::string& cause);
    /// A new allocation may lie on another node than the one that listed the device.
    [[nodiscard]] const std::string& host() const { return host_.empty() ? device_->host : host_; }
    void beginRecord(const DeviceRates& rates);
    void complete(Result& row);
    void finishJob(Result row, bool isTheLast = false);

    JobEvents& events_;
    Route route_;
    std::shared_ptr<Campaign> campaign_;
    std::string command_;
    std::optional<Diagnostic> rejection_;

    const DeviceInfo* device_ = nullptr; ///< Null between runs.
    Job job_;
    Result row_;                           ///< The running job's, as far as it is known.
    std::shared_ptr<const RunRecord> run_; ///< Null until the device's rates have been asked for.
    bool isMeasuringRates_ = false;
    /// By a hash of the source. All sizes of a sweep share one build, whose PTX can take 100 KiB.
    std::unordered_map<std::size_t, std::shared_ptr<const Build>> builds_;

    WorkerProcess::Handle worker_;
    std::string host_; ///< As the worker gave it.
    /// By slot: an array that the worker holds, and how many of its elements.
    std::map<std::size_t, std::pair<std::shared_ptr<const HostArray>, std::uint64_t>> sent_;
    QStringList wrapper_;
    bool keepsWorker_ = false;
    QTimer idle_;
    std::pair<std::uint64_t, std::string> openDevice_; ///< Its index and name.
};

} // namespace kernelscope
