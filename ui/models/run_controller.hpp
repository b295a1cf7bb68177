#pragma once

#include "inspect/checker.hpp"
#include "models/results_model.hpp"
#include "portrait/device_surveyor.hpp"
#include "workflows/run_workflow.hpp"
#include "workflows/search_workflow.hpp"
#include "workflows/versus_workflow.hpp"

#include <QElapsedTimer>

#include <set>

namespace kernelscope {

/// Carries out one run, search, comparison, check or device summary at a time, and adds what it measures to
/// the results. The steps of each are in core. This class prepares their jobs in the background, so that the
/// window stays responsive, and reports their progress as text. A request is ignored while isRunning().
class RunController : public QObject {
    Q_OBJECT

public:
    explicit RunController(ResultsModel& results);

    /// What to run or tune, on which devices, and into which files.
    struct Order {
        MeasuredRun run; ///< The caller sets only its name and kernel.
        RunOptions options;
        std::vector<DeviceInfo> devices;
        OutputOptions outputs;
    };

    void run(const Order& order);
    /// `budget` is a number of candidates or a time, as for --budget. An empty one means the default.
    void tune(const Order& order, const std::string& budget);
    /// Times the jobs behind two rows in turns. It adds nothing to the results. It emits `compared` only if
    /// the outcome adds to what the rows show, and was not cut short. `status` is shown meanwhile.
    void compare(const QString& status, const RowOfRun& baseline, const RowOfRun& candidate,
                 const DeviceInfo& device, const VersusRules& rules);
    /// Asks a comparison to end after its current job. If that takes too long, cancels it, which ends the
    /// worker.
    void cutComparisonShort();
    static constexpr std::uint64_t largestViewedOutput = 2 * GiB;
    /// What repeat() has brought back.
    struct Repetition {
        Result row;
        std::shared_ptr<const HostArray> output; ///< Null if none came, or if it is larger than the above.
        std::vector<std::uint64_t> shape;        ///< Of the output. Empty if it has one dimension.
    };
    /// Runs the job behind a row once more, after `adapt` has changed it, and passes the outcome to `done`.
    /// It adds nothing to the results. If the job cannot start, `failed` is emitted instead.
    void repeat(const QString& status, const RowOfRun& measured, const DeviceInfo& device,
                const std::function<void(Job&)>& adapt, const std::function<void(const Repetition&)>& done);
    /// Measures the devices' limits or portraits, as the `summary` command does.
    void survey(const RunOptions& options, const std::vector<DeviceInfo>& devices, SurveyScope scope);
    /// Looks for races and stray accesses under Oclgrind, and emits `checked`.
    void check(const RunOptions& options);
    void cancel();
    /// `ask` gets the path of a job's Python file before its first run, and returns whether it may run. Until
    /// this is called, every such file is refused.
    void setPythonQuestion(std::function<bool(const QString&)> ask) { mayRunPython_ = std::move(ask); }
    /// Asks about each of the sweep's Python files that has not been allowed yet. Returns false if the user
    /// refuses one.
    bool mayRunPythonOf(const Sweep& sweep);
    /// Keeps the worker alive between runs, so that runs from the editor do not wait for it to start.
    void setReusesWorker(bool reuses) { queue_.setReusesWorker(reuses); }

    [[nodiscard]] bool isRunning() const {
        return preparation_ != nullptr || queue_.isRunning() || surveyor_.isRunning() || checker_.isRunning();
    }
    [[nodiscard]] bool isComparing() const { return isPreparingComparison_ || versus_ != nullptr; }
    /// How the jobs of the latest run or search ended. The tally is empty while that is still under way.
    [[nodiscard]] const Tally& tally() const { return tally_; }

signals:
    /// The run has been added to the results, and has no rows yet.
    void started(std::size_t run);
    /// `total` is 0 while it is not known.
    void progressed(int done, int total, const QString& status);
    /// A new row or device summary, for the journal, which is the file that lets results survive a crash.
    void measured(const kernelscope::ResultsFile& entry);
    /// The run's last row is in the results.
    void ended(std::size_t run);
    void surveyed();
    /// The user called the work off before it had begun.
    void abandoned();
    void tuned(const std::vector<kernelscope::TuningOutcome>& outcomes,
               const std::vector<kernelscope::SizeComparison>& comparisons);
    /// A comparison has reached a verdict. The change's pointers to its rows are null.
    void compared(const kernelscope::Change& change);
    void checked(const kernelscope::CheckReport& report);
    /// Output from printf in kernels. Each job's output starts with a line that names the job.
    void printed(const QString& text);
    void warned(const std::string& warning);
    void failed(const kernelscope::Diagnostic& error);
    /// Emitted when the work ends, even if it failed to start.
    void finished(const QString& status);

private:
    /// The preparation is the time in which jobs are made on another thread. isRunning() is true during it.
    void beginPreparation(const QString& status);
    /// Also resets the tally, the comment and the clock, for a new run or search.
    void beginPreparationOf(const Order& order);
    /// Ends the preparation from inside its callback. `preparation_` is still in use there, so it is deleted
    /// later.
    void endPreparation();
    /// Ends the preparation from outside its callback, which is then never called.
    void discardPreparation();
    /// Like mayRunPythonOf(), but a refusal also ends the preparation.
    bool confirmPythonFiles(const Sweep& sweep);
    /// Ends the preparation, adds the run to the results and starts its jobs. `open` opens the output files,
    /// and may throw InputError.
    void launch(const MeasuredRun& run, const std::function<std::unique_ptr<ActiveRun>()>& open);
    /// Ends the preparation, and reports the error that prevents the work.
    void abandon(const Diagnostic& error);
    void showJobStart(const Result& row);
    void addRow(const Result& row);
    void finishRun();
    void startComparison(const std::shared_ptr<VersusCampaign>& campaign);
    void finishComparison();
    void startRepetition(const Job& job, const DeviceInfo& device,
                         const std::function<void(const Repetition&)>& done);
    /// Puts the user's comment on the run, if there is one, in front of the status.
    [[nodiscard]] QString withComment(const std::string& status) const;

    ResultsModel& results_;
    JobQueue queue_;
    DeviceSurveyor surveyor_; ///< Measures a device's limits, which make up its "summary".
    Checker checker_;
    std::string printHeading_; ///< Printed before the running job's first output, then cleared.
    /// Exists while jobs are prepared in the background. Deleting it discards the result.
    QObject* preparation_ = nullptr;
    bool isPreparingComparison_ = false;
    std::unique_ptr<ActiveRun> active_;      ///< Null while the queue is idle.
    std::optional<PreparedSearch> search_;   ///< Set while `active_` is a search.
    std::shared_ptr<VersusCampaign> versus_; ///< Set while `active_` is a comparison.
    bool isRepeating_ = false;               ///< Set while `active_` is a repetition.
    QString lastStatus_;  ///< The status after the latest run. It is shown again after a comparison.
    std::size_t run_ = 0; ///< The number of the latest run in the results.
    Tally tally_;
    QElapsedTimer elapsed_;
    std::string comment_;
    std::function<bool(const QString&)> mayRunPython_ = [](const QString&) { return false; };
    std::set<std::string> allowedPython_;
};

} // namespace kernelscope
