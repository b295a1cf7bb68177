#pragma once

#include "workers/machine.hpp"
#include "workers/machine_queue.hpp"

namespace kernelscope {

/// Runs a campaign's jobs in workers. Machines run in parallel. The devices of one host take turns, since
/// they share its CPU and would disturb each other's timings.
class JobQueue : public JobEvents {
    Q_OBJECT

public:
    /// `command` is the command line that repeats the run. It is stored with the rows.
    void start(std::shared_ptr<Campaign> campaign, std::string command = {});
    void start(std::vector<Batch> batches);

    /// Sets a command, such as oclgrind, under which local workers run. Call it before the first start().
    void setWrapper(QStringList wrapper) { wrapper_ = std::move(wrapper); }

    /// Keeps idle workers for a few minutes, so that the next run reuses their data and device rates.
    void setKeepsWorker(bool keeps);

    /// Each running job gets a cancelled row, and the jobs after it get none.
    void cancel();

    [[nodiscard]] bool isRunning() const;
    [[nodiscard]] std::size_t jobCount() const;
    [[nodiscard]] std::size_t finishedCount() const {
        return finishedCount_ + (campaign_ ? campaign_->jobsWithoutRows() : 0);
    }

    /// The job file error that ended the latest run, if any.
    [[nodiscard]] const std::optional<Diagnostic>& rejection() const { return rejection_; }

signals:
    void jobFinished(const kernelscope::Result& row);
    void finished();

private:
    /// A machine that takes part in the run and has not finished.
    struct Share {
        DeviceInfo machine;
        Machine::Hold hold;
        bool hasStarted = false;
    };

    MachineQueue& queueOf(const Route& route);
    void endShare(const Route& route);
    void startWhatMay();

    std::shared_ptr<Campaign> campaign_;
    std::string command_;
    std::vector<Share> shares_;
    std::map<Route, MachineQueue> queues_;
    std::size_t finishedCount_ = 0;
    std::optional<Diagnostic> rejection_;
    QStringList wrapper_;
    bool keepsWorker_ = false;
};

} // namespace kernelscope
