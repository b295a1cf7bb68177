#pragma once

#include "workers/builders.hpp"
#include "workers/campaign.hpp"
#include "workers/job_events.hpp"
#include "workers/python_caller.hpp"
#include "workers/worker_process.hpp"

#include <unordered_map>

namespace kernelscope {

/// Runs one machine's share of a campaign, one job at a time. If a worker is lost, its job fails and the next
/// job gets a new worker. If the machine is lost, the running job fails and the remaining jobs get no rows.
class MachineQueue : public QObject {
    Q_OBJECT

public:
    /// Local workers run under the command `wrapper`, unless it is empty.
    MachineQueue(JobEvents& events, Route route, QStringList wrapper);

    void start(std::shared_ptr<Campaign> campaign, std::string command);

    /// Keeps an idle worker for a few minutes, so that the next run reuses its data and device rates.
    void setKeepsWorker(bool keeps);
    /// The running job gets a cancelled row, and the jobs after it get none.
    void cancel();

    [[nodiscard]] bool isRunning() const { return device_ != nullptr; }

    /// The job file error that ended the latest run, if any.
    [[nodiscard]] const std::optional<Diagnostic>& rejection() const { return rejection_; }

signals:
    void jobFinished(const kernelscope::Result& row);
    void finished();

private:
    /// Builders start only if the worker `holdsDevice`, or they could take a GPU that admits one process.
    void startJob(bool holdsDevice = false);
    void findAnswerAndSend();
    /// Returns whether the function succeeded. If not, it fails `row`.
    bool acceptOutcome(const PythonCaller::Outcome& outcome, Result& row);
    void verifyAndFinish(const Result& row);
    void switchTo(const DeviceInfo* device);
    void announce();
    void sendNextRequest();
    void startWorker();
    void dropWorker();
    [[nodiscard]] Request nextPieceOrRun();
    void handle(const Reply& reply);
    void handlePlan(const Result& planned);
    void lookAhead();
    void handleLoss(Status status, const std::string& cause, bool isCutOff);
    /// Prefers the worker's host name, since a new allocation may be on another node than the listed one.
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
    Result row_;                           ///< The running job's row, as far as it is known.
    std::shared_ptr<const RunRecord> run_; ///< Null until the device's rates have been asked for.
    bool isMeasuringRates_ = false;
    bool wasPlanned_ = false;
    /// Keyed by a hash of the source, so that a sweep's rows share one Build. Its PTX can take 100 KiB.
    std::unordered_map<std::size_t, std::weak_ptr<const Build>> builds_;
    Builders builders_;
    std::string builderLog_; ///< Of the running job.

    PythonCaller python_;
    WorkerProcess::Handle worker_;
    std::string host_; ///< The host name that the worker reported.
    /// For each slot, the array being sent to the worker and the number of elements sent so far.
    std::map<std::size_t, std::pair<std::shared_ptr<const HostArray>, std::uint64_t>> sent_;
    QStringList wrapper_;
    bool keepsWorker_ = false;
    QTimer idle_;
    std::pair<std::uint64_t, std::string> openDevice_; ///< The open device's index and name.
};

} // namespace kernelscope
