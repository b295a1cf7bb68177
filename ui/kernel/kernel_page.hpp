#pragma once

#include "kernel/grade_details.hpp"
#include "kernel/kernel_bar.hpp"
#include "kernel/kernel_lines.hpp"
#include "kernel/kernel_reporter.hpp"
#include "kernel/row_inspector.hpp"
#include "lessons/steps_panel.hpp"
#include "teaching/exercise_panel.hpp"
#include "widgets/output_box.hpp"

namespace kernelscope {

/// Edits one kernel, with its result and the history of its edits beside it. The methods that open something
/// first ask about unsaved changes, and throw InputError.
///
/// The "original" is the source as it was opened, and an "edit" is any later text that has been run. The
/// "form" describes the job of a source that came without a job file. It can be filled in only after the
/// compiler has listed the source's kernels.
class KernelPage : public Page {
public:
    explicit KernelPage(Workspace& workspace);

    /// `options` fill in the setup. A source is opened with the job that was saved for it, if there is one.
    void open(const QString& path, const RunOptions& options);
    /// Opens a copy of a built-in variant, such as "reduce:sequential". If a run can start, it also runs the
    /// variant, as the baseline for the edits.
    void openCopy(const std::string& caseAndVariant, const RunOptions& options);
    /// Opens the source that gave this result. If the result is of the open job or copy, it only replaces the
    /// editor's text, and asks nothing. It throws for a result of any other job file.
    void openSourceOf(const Result& row, const RunOptions& options);
    /// Opens the file `answer` in the starter's place. Without one, it is the user's own answer to a built-in
    /// exercise, or else the starter.
    void openExercise(const Exercise& exercise, QString answer);
    /// Runs the editor's text, or grades it if it answers an exercise. If the page is busy, or must first
    /// list the kernels, the run starts afterwards.
    void run();
    /// Looks for races and stray accesses in the editor's text.
    void check();
    [[nodiscard]] bool canCheck() const { return bench_.canCheck(); }

    [[nodiscard]] KernelDocument& document() { return kernel_; }
    [[nodiscard]] SetupPanel& setup() const { return *setup_; }
    [[nodiscard]] EditorPanel& editor() const { return *editor_; }
    [[nodiscard]] bool hasResults() const { return !bench_.runs.shown().indices().empty(); }
    [[nodiscard]] ShownResults shownResults() const { return bench_.shownResults(); }
    /// The shown results as a web page.
    [[nodiscard]] std::string report() const;

    [[nodiscard]] bool usesDevices() const override;
    [[nodiscard]] bool isBusy() const override;
    void cancel() override;
    void setPresenting(bool isPresenting) override;

private:
    /// The settings before useWinner(), and the options that it left.
    struct UsedWinner {
        std::vector<std::string> assignments;
        std::string group;
        RunOptions fields;
        RunOptions optionsAfter;
    };

    void arrange();
    void addTabs();
    void offerCommands();
    void connectRuns();
    void connectExercise();
    void makeExercise();
    /// Shows or hides the page's widgets, according to the open kernel and to whether the window is
    /// presenting.
    void updateVisibleWidgets();
    /// Opens a small kernel, and runs it.
    void openNew();
    /// Makes the settings of a search's winner those of the next runs, and runs it.
    void useWinner(const Result& winner);
    /// Undoes useWinner(), unless the user has changed the settings since.
    void forgetWinner();
    /// The winner of the selected row's search, or null.
    [[nodiscard]] const Result* selectedWinner() const;
    /// Opens a diff from the baseline to the chosen run, or else to the editor's text.
    void showDiff();
    /// Puts the text of the run that is chosen in the run list back into the editor.
    void restoreChosenEdit();
    /// Saves a captured job, and has its program run with and without it.
    void runInProgram();
    /// Resets the page after a kernel has been opened or closed.
    void kernelReplaced();
    /// Starts a run now. `text` is what the history will store for that run.
    void start(const RunOptions& options, const KernelText& text);
    /// Runs the source as it was when it was opened, to give the current edit a baseline.
    void runOriginal();
    /// Makes the run the baseline if it should be. After runOriginal(), shows the compared edit again.
    void runEnded(std::size_t run);
    /// Starts the run that run() has put off, if there is one.
    void runIfPending();
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

    KernelDocument kernel_;
    EditHistory history_;
    SetupPanel* setup_; ///< The fields for a run's options.
    EditorPanel* editor_;
    Workbench bench_; ///< Runs the jobs, and holds the plots, the table and the list of runs.
    /// Times an edit in turns with its baseline.
    EditComparison comparison_{*this, bench_};
    /// Simulates the selected result, to show what each line costs.
    KernelLines lines_{{*this, kernel_, *setup_, *editor_, bench_, history_}};
    KernelReporter reporter_; ///< Fills the result panel.
    RowInspector inspector_{*this, bench_, comparison_, lines_};
    ExercisePanel* exercise_;
    GradeDetails* gradeDetails_ = new GradeDetails(action(Command::ReadCounters));
    KernelBar* bar_;
    StepsPanel* steps_; ///< The Steps tab, which plays the kernel barrier by barrier.
    QPlainTextEdit* output_ = outputBox("Output");
    QStackedWidget* views_ = new QStackedWidget; ///< The notice that no kernel is open, or the editor.
    Splitter* columns_ = nullptr;
    Splitter* results_ = nullptr;

    /// The kernel's name in the results. A file that is opened again gets a new one, such as "scale.cl (2)".
    QString openedName_;
    KernelText textUnderWay_; ///< The text that is being run, checked or graded.
    /// Set while the run that runOriginal() started is under way. It is the run of the edit that the user
    /// wants to compare with the original.
    std::optional<std::size_t> editRunToCompare_;
    std::optional<UsedWinner> usedWinner_;
    bool isRunPending_ = false; ///< Run was pressed while the page was busy.
    bool isCaptured_ = false;   ///< The job was captured from a program.
    bool isPresenting_ = false;
};

} // namespace kernelscope
