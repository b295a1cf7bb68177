#pragma once

#include "workers/builders.hpp"
#include "workers/campaign.hpp"
#include "workers/job_events.hpp"
#include "workers/python_caller.hpp"
#include "workers/worker_process.hpp"

#include <unordered_map>

namespace kernelscope {

/// Runs one machine's part of a campaign, one job at a time. If a worker is lost, its job fails and the next
/// job gets a new worker. If the machine is lost, the running job fails and the remaining jobs get no rows.
class MachineQueue : public QObject {
    Q_OBJECT

public:
    /// Local workers run under the command `wrapper`, unless it is empty.
    MachineQueue(JobEvents& events, Route route, QStringList wrapper);

    void start(std::shared_ptr<Campaign> campaign, std::string command);

    /// Keeps an idle worker for a few minutes, so that the next run reuses its data and device rates.
    void setReusesWorker(bool keeps);
    /// The running job gets a cancelled row, and the jobs after it get none.
    void cancel();

    [[nodiscard]] bool isRunning() const { return device_ != nullptr; }

    /// The job file error that ended the latest run, if any.
    [[nodiscard]] const std::optional<Diagnostic>& rejection() const { return rejection_; }

signals:
    void jobFinished(const kernelscope::Result& row);
    void finished();

private:
    /// An array that the worker has, or has begun to get.
    struct SentArray {
        std::shared_ptr<const HostArray> values;
        std::uint64_t elements = 0; ///< How many have been sent so far.
    };

    // A job goes through these in their order.

    /// Builders may start only once the measuring worker has the device open. Otherwise they could take a GPU
    /// that admits only one process.
    void startJob(bool mayStartBuilders = false);
    void callReferenceAndSend();
    void sendNextQuery();
    void handle(const Reply& reply);
    void verifyAndFinish(const Result& row);
    void finishJob(Result row, bool isTheLast = false);

    /// Applies the outcome of a Python function to `row`, and returns whether the function succeeded.
    bool acceptOutcome(const PythonCaller::Outcome& outcome, Result& row);
    /// A null `device` ends the run.
    void switchTo(const DeviceInfo* device);
    /// Emits `jobStarted`, or `finished` if no job is left.
    void announce();
    void startWorker();
    void dropWorker();
    /// The next piece of the job's arrays that the worker lacks, or else the job itself.
    [[nodiscard]] Query nextPieceOrRun();
    void handlePlan(const Result& planned);
    void handleFinished(const Result& row);
    void offerUpcomingJobs();
    void handleLoss(Status status, const std::string& cause, bool isCutOff);
    /// Prefers the worker's host name, since a new allocation may be on another node than the listed one.
    [[nodiscard]] const std::string& host() const { return host_.empty() ? device_->host : host_; }
    void beginRecord(const DeviceRates& rates);
    /// Fills in the fields of a row that the worker does not know.
    void complete(Result& row);
    std::shared_ptr<const Build> completedBuildOf(const Result& row);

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
    bool wasPlanned_ = false; ///< The worker has sent a first plan of the running job.
    /// Keyed by a hash of the source, so that a sweep's rows share one Build. Its PTX can take 100 KiB.
    std::unordered_map<std::size_t, std::weak_ptr<const Build>> builds_;
    Builders builders_;
    std::string builderLog_; ///< The log of the running job's build, if a builder made it.

    PythonCaller python_;
    WorkerProcess::Handle worker_;
    std::string host_;                      ///< The host name that the worker reported.
    std::map<std::size_t, SentArray> sent_; ///< By position in arraysOf().
    QStringList wrapper_;
    bool reusesWorker_ = false;
    QTimer idle_;
    std::pair<std::uint64_t, std::string> openDevice_; ///< The open device's index and name.
};

} // namespace kernelscope
