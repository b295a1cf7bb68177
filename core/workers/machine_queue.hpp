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

    /// `command` is not run. It is the command line that the rows' RunRecord names.
    void start(std::shared_ptr<Campaign> campaign, std::string command);

    /// Keeps an idle worker for a few minutes, so that the next run reuses its data and device rates.
    void setReusesWorker(bool reuses);
    /// The running job gets a cancelled row, and the jobs after it get none.
    void cancel();

    [[nodiscard]] bool isRunning() const { return device_ != nullptr; }

    /// The job file error that ended the latest run, if any.
    [[nodiscard]] const std::optional<Diagnostic>& rejection() const { return rejection_; }

signals:
    void jobFinished(const kernelscope::Result& row);
    void finished();

private:
    /// An array that has been sent to the worker, wholly or in part.
    struct SentArray {
        std::shared_ptr<const HostArray> values;
        std::uint64_t elements = 0; ///< How many have been sent so far.
    };

    // A job goes through the next six methods in their order.

    /// Takes the campaign's next job, and waits for its build if a builder has it. Ends the run if there is
    /// no job. Builders may start only once the measuring worker has the device open. Otherwise they could
    /// take a GPU that admits only one process.
    void startJob(bool mayStartBuilders = false);
    /// Gets the expected arrays from the job's Python reference, if it has one, and then begins to send the
    /// job.
    void callReferenceAndSend();
    /// Sends whichever the worker needs next: the device to open, a piece of an array, or the job itself.
    void sendNextQuery();
    void handle(const Reply& reply);
    /// Passes the outputs to the job's Python verify function, if it has one, and then finishes the job.
    void verifyAndFinish(const Result& row);
    /// Gives the row to the campaign, starts the next job, and emits the rows that the campaign publishes.
    /// With `stopsMachine`, no further job is started.
    void finishJob(Result row, bool stopsMachine = false);

    /// Applies the outcome of a Python function to `row`, and returns whether the function succeeded. It also
    /// emits what the function printed, and stores a mistake in the job file as the run's rejection.
    bool applyPythonOutcome(const PythonCaller::Outcome& outcome, Result& row);
    /// Makes `device` the current one, and ends the worker if that has another device open. A null `device`
    /// ends the run.
    void switchTo(const DeviceInfo* device);
    /// Emits `jobStarted`, or `finished` if no job is left.
    void announce();
    void startWorker();
    /// Ends the worker, and also forgets the device's rates. A plain `worker_.reset()` leaves the rates for
    /// the next worker.
    void dropWorker();
    /// The next piece of the job's arrays that the worker lacks, or else the job itself. The piece then
    /// counts as sent.
    [[nodiscard]] Query nextPieceOrRun();
    void handlePlan(const Result& planned);
    void handleFinished(const Result& row);
    /// Hands the campaign's upcoming jobs to the builders, if there are any builders.
    void offerUpcomingJobs();
    /// Called when the measuring worker has crashed or hung or, with `isCutOff`, when the whole machine is
    /// lost.
    void handleLoss(Status status, const std::string& cause, bool isCutOff);
    /// Prefers the worker's host name, since a new allocation may be on another node than the listed one.
    [[nodiscard]] const std::string& host() const { return host_.empty() ? device_->host : host_; }
    /// Sets `run_`, the description of the device and the command that all following rows share.
    void makeRunRecord(const DeviceRates& rates);
    /// Fills in the fields of a row that the worker does not know.
    void completeRow(Result& row);
    /// Adds the builder's log and the register counts to the row's build. Equal builds share one object.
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
    /// The latest query asked the worker for the device's rates in place of the job's row.
    bool isMeasuringRates_ = false;
    bool wasPlanned_ = false; ///< The worker has sent a first plan of the running job.
    /// Keyed by a hash of the source, so that a sweep's rows share one Build. Its PTX can take 100 KiB.
    std::unordered_map<std::size_t, std::weak_ptr<const Build>> builds_;
    /// Further workers, which only compile a search's upcoming jobs, so that the driver's cache has them.
    Builders builders_;
    std::string builderLog_; ///< The log of the running job's build, if a builder made it.

    PythonCaller python_;
    WorkerProcess::Handle worker_;
    std::string host_;                      ///< The host name that the worker reported.
    std::map<std::size_t, SentArray> sent_; ///< By position in arraysOf().
    QStringList wrapper_;
    bool reusesWorker_ = false;
    QTimer idleTimer_; ///< Ends a worker that has been left unused between runs.
    std::pair<std::uint64_t, std::string> openDevice_; ///< The open device's index and name.
};

} // namespace kernelscope
