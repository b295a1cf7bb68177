#pragma once

#include "analysis/tally.hpp"
#include "inspect/checker.hpp"
#include "models/results_model.hpp"
#include "paired/versus_campaign.hpp"
#include "runs/run_options.hpp"
#include "runs/run_outputs.hpp"
#include "search/size_comparison.hpp"
#include "search/tuning_campaign.hpp"
#include "workers/device_surveyor.hpp"

#include <QElapsedTimer>
#include <QSet>

namespace kernelscope {

/// Carries out one run, tuning, comparison, check or device summary at a time, and adds what it measures to
/// the results.
class RunController : public QObject {
    Q_OBJECT

public:
    explicit RunController(ResultsModel& results);

    struct Order {
        MeasuredRun run; ///< Only its name and kernel are given.
        RunOptions options;
        std::vector<DeviceInfo> devices;
        OutputOptions outputs;
    };

    void run(const Order& order);
    /// An empty `budget` means the default.
    void tune(const Order& order, const std::string& budget);
    /// Races two jobs that have passed. `makeDuel` runs in the background, and may return no duel at all.
    void compare(const QString& status, const std::function<JobPairsOnDevice()>& makeDuel, VersusRules rules);
    /// Ends a comparison soon, and if possible without losing the worker.
    void cutComparisonShort();
    void survey(const RunOptions& options, const std::vector<DeviceInfo>& devices);
    void check(const RunOptions& options);
    void cancel();
    /// `ask` gets the path of a job's Python file before its first run, and returns whether it may run.
    void setPythonQuestion(std::function<bool(const QString&)> ask) { mayRunPython_ = std::move(ask); }
    /// Keeps the worker alive between runs, so that runs from the editor do not wait for it to start.
    void setKeepsWorker(bool keeps) { queue_.setKeepsWorker(keeps); }

    [[nodiscard]] bool isRunning() const {
        return preparation_ != nullptr || queue_.isRunning() || surveyor_.isRunning() || checker_.isRunning();
    }
    [[nodiscard]] const Tally& tally() const { return tally_; }

signals:
    /// The run has been added to the results, and has no rows yet.
    void started(std::size_t run);
    /// `total` is 0 while it is not known.
    void progressed(int done, int total, const QString& status);
    void measured(const kernelscope::ResultsFile& entry);
    /// The run's last row is in the results.
    void ended(std::size_t run);
    void surveyed();
    /// The user called the work off before it had begun.
    void abandoned();
    void tuned(const std::vector<kernelscope::TuningOutcome>& outcomes,
               const std::vector<kernelscope::SizeComparison>& comparisons);
    /// The change has no rows.
    void compared(const kernelscope::Change& change);
    void checked(const kernelscope::CheckReport& report);
    /// Output from printf in kernels. Each job's output starts with a line that names the job.
    void printed(const QString& text);
    void warned(const std::string& warning);
    void failed(const kernelscope::Diagnostic& error);
    /// Emitted when the work ends, even if it failed to start.
    void finished(const QString& status);

private:
    /// Holds either fixed jobs (`batches`) or a search (`tuning`).
    struct Work {
        std::vector<Batch> batches;
        std::shared_ptr<TuningCampaign> tuning;
        std::string command;
        QStringList pythonFiles;
    };

    void prepare(const Order& order, const std::function<Work()>& makeWork);
    void launch(Work work, const Order& order);
    void abandon(const Diagnostic& error);
    void finish();
    void finishComparison();
    [[nodiscard]] QString withComment(const std::string& status) const;

    ResultsModel& results_;
    JobQueue queue_;
    DeviceSurveyor surveyor_;
    Checker checker_;
    std::string printHeading_; ///< Printed before the running job's first output, then cleared.
    /// Exists while jobs are prepared in the background. Deleting it discards the result.
    QObject* preparation_ = nullptr;
    std::unique_ptr<RunOutputs> outputs_;
    std::shared_ptr<TuningCampaign> tuning_;
    std::shared_ptr<VersusCampaign> versus_;
    QString lastStatus_; ///< Of the latest run, which a comparison puts back.
    bool writesCsv_ = false;
    std::size_t run_ = 0;
    Tally tally_;
    QElapsedTimer elapsed_;
    std::string comment_;
    std::function<bool(const QString&)> mayRunPython_ = [](const QString&) { return false; };
    QSet<QString> allowedPython_;
};

} // namespace kernelscope
