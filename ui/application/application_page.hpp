#pragma once

#include "application/comparison_table.hpp"
#include "application/program_form.hpp"
#include "application/program_runner.hpp"
#include "application/time_bar.hpp"
#include "application/use_table.hpp"
#include "timeline/timeline_view.hpp"
#include "widgets/output_box.hpp"
#include "widgets/report_view.hpp"
#include "workspace/page.hpp"

#include <QStackedWidget>

namespace kernelscope {

/// Records a program, shows where its time has gone, captures its kernels, and runs it with changes.
class ApplicationPage : public Page {
public:
    explicit ApplicationPage(Workspace& workspace);

    /// Reads a recording in the background, and then shows it.
    void open(const QString& path);

    [[nodiscard]] bool usesDevices() const override { return runner_.isRunning(); }
    [[nodiscard]] bool isBusy() const override { return usesDevices() || backgroundTasks_ > 0; }
    void cancel() override { runner_.stop(); }
    void setPresenting(bool isPresenting) override { bar_->setVisible(!isPresenting); }

private:
    /// What the program was last started for.
    enum class Task : std::uint8_t { Record, Capture, Tune, Edit };

    void makeActions();
    void arrange();

    // These are in running_programs.cpp.
    /// Throws InputError if the form names no program.
    void requireProgramInForm();
    /// A file may name any command, so this asks before one is run that the user has not typed or allowed
    /// before. `purpose` starts the question. Throws InputError if the folder does not exist.
    bool mayRun(const std::vector<std::string>& command, const QString& folder, const char* purpose);
    void record();
    /// Runs the recorded program again, to save the selected launch and its data as a job. The launch is
    /// found again by its kernel's name and its number among that kernel's launches.
    void capture();
    void tune();
    /// Answers Workspace::programWanted().
    void runWithJob(const RunOptions& job);
    void showTaskRunning(Task task, const QString& status, const std::string& explanation);
    void programEnded(const ChildOutcome& outcome);

    /// Asks for another recording, and compares the shown one with it.
    void compareWithEarlier();
    void exportCsv();
    void exportJson();
    void exportTrace();
    /// Asks for a path, and calls `write` with it in the background.
    void exportAs(const QString& name, const QString& filter,
                  const std::function<void(const std::string&, const OpenedRecording&)>& write);
    void showRecording(const std::shared_ptr<const OpenedRecording>& shown);
    /// Makes the summary and the tables cover the timeline's selected range, or the whole run if it has none.
    void followRange();
    /// Fills in the title, the time bar and the tables.
    void showTimeUse(const TimeUse& use);
    /// Shows the report of the call that is selected on the timeline, or the findings if none is.
    void showSelection();
    /// Runs `work` on another thread. Unless it fails, then calls `done` with its result and shows `status`.
    template <typename Work, typename Done>
    void runInBackground(const QString& status, const Work& work, const Done& done);
    /// The recording that is shown. Its member `whole` is the TimeUse of the whole run.
    [[nodiscard]] const OpenedRecording& opened() const { return *timeline_->scene().opened; }
    [[nodiscard]] bool hasRecording() const { return !path_.isEmpty(); }

    ProgramRunner runner_;
    QString path_;         ///< The file of the recording that is shown.
    QString recordedPath_; ///< The file of the latest recording that was made on this page.
    QString capturedJob_;  ///< The job file that the latest capture has written.
    Task task_ = Task::Record;
    std::set<std::pair<std::vector<std::string>, QString>> allowedCommands_; ///< Each with its folder.
    int backgroundTasks_ = 0;

    QAction* capture_ = nullptr;
    QAction* openExample_ = nullptr;
    QAction* openJob_ = nullptr;
    QAction* showFindings_ = nullptr;
    QAction* zoomToRange_ = nullptr;
    QAction* wholeRun_ = nullptr;
    QWidget* bar_ = nullptr;
    Splitter* left_ = nullptr;
    QWidget* overview_ = nullptr; ///< The summary and the timeline.
    ProgramForm* form_ = new ProgramForm;
    QStackedWidget* views_ = new QStackedWidget;
    TextLabel* title_ = new TextLabel("recordingTitle", TextStyle::Subtitle);
    TimeBar* timeBar_ = new TimeBar;
    TimelineView* timeline_ = new TimelineView;
    QTabWidget* tabs_ = new QTabWidget;
    UseTable* kernels_ = new UseTable("recordedKernels", kernelTitles);
    UseTable* others_ = new UseTable("recordedOthers", otherTitles);
    ComparisonTable* changes_ = new ComparisonTable;
    QPlainTextEdit* output_ = outputBox("Output");
    ReportView* reportView_ = new ReportView;
};

} // namespace kernelscope
