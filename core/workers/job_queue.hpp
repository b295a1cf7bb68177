#pragma once

#include "workers/machine.hpp"
#include "workers/machine_queue.hpp"

namespace kernelscope {

/// Runs a campaign's jobs in workers. Machines run in parallel. The devices of one host take turns, since
/// they share its CPU and would disturb each other's timings.
class JobQueue : public JobEvents {
    Q_OBJECT

public:
    /// `command` is the command line that repeats the run. It is stored with the rows, as is `runName`.
    void start(std::shared_ptr<Campaign> campaign, std::string command = {}, std::string runName = {});
    /// Runs each job of the batches once.
    void start(std::vector<Batch> batches);

    /// Sets a command, such as oclgrind, under which local workers run. Call it before the first start().
    void setWrapper(QStringList wrapper) { wrapper_ = std::move(wrapper); }

    /// Keeps idle workers for a few minutes, so that the next run reuses their data and device rates.
    void setReusesWorker(bool reuses);

    /// Each running job gets a cancelled row, and the jobs after it get none.
    void cancel();

    [[nodiscard]] bool isRunning() const;
    /// The finished, running and remaining jobs. It can change during a run, since the campaign may only
    /// estimate it.
    [[nodiscard]] std::size_t jobCount() const;
    /// The rows published so far and, during a run, the jobs that have ended without one.
    [[nodiscard]] std::size_t finishedCount() const;

    /// The job file error that ended the latest run, if any.
    [[nodiscard]] const std::optional<Diagnostic>& rejection() const { return rejection_; }

signals:
    void jobFinished(const kernelscope::Result& row);
    void finished();

private:
    /// The part of the run that falls to one machine, until that machine has finished.
    struct MachineWork {
        DeviceInfo machine; ///< One of its devices, whose `route` identifies the machine.
        Machine::Hold hold; ///< Keeps a remote machine's login or allocation open.
        bool hasStarted = false;
    };

    /// Creates the machine's queue on first use. It then serves later runs too.
    MachineQueue& queueOf(const Route& route);
    /// Called when a machine has finished. If a job file was rejected, it cancels the other machines too.
    void endWorkOf(const Route& route);
    /// Whether a machine is at work on this host. Two machines share a host if their routes lead to it.
    [[nodiscard]] bool isHostBusy(const std::string& host) const;
    /// Starts each machine whose host is free, or emits `finished` if no work is left.
    void startWaitingMachines();

    std::shared_ptr<Campaign> campaign_;
    std::string command_;
    std::string runName_;
    std::vector<MachineWork> unfinished_;
    std::map<Route, MachineQueue> queues_;
    std::size_t rowCount_ = 0; ///< The rows published in the latest run.
    std::optional<Diagnostic> rejection_;
    QStringList wrapper_;
    bool reusesWorker_ = false;
};

} // namespace kernelscope
