#pragma once

#include "kernel/kernel_bar.hpp"
#include "kernel/kernel_lines.hpp"
#include "kernel/kernel_reporter.hpp"
#include "lessons/exercise_panel.hpp"
#include "lessons/steps_panel.hpp"
#include "widgets/output_box.hpp"

namespace kernelscope {

/// Edits one kernel, with its result and the history of its edits beside it. The methods that open something
/// first ask about unsaved changes, and throw InputError.
class KernelPage : public Page {
public:
    explicit KernelPage(Workspace& workspace);

    /// `options` fill in the setup.
    void open(const QString& path, const RunOptions& options);
    /// Opens a copy of a built-in variant, such as "reduce:sequential". It also runs the variant, as the
    /// baseline for the edits.
    void openCopy(const std::string& caseAndVariant, const RunOptions& options);
    /// Opens the source that gave this result.
    void openSourceOf(const Result& row, const RunOptions& options);
    void openExercise(const std::string& caseName, const RunOptions& options);
    void run();
    void check();
    [[nodiscard]] bool canCheck() const { return bench_.canCheck(); }

    [[nodiscard]] KernelDocument& document() { return kernel_; }
    [[nodiscard]] SetupPanel& setup() const { return *setup_; }
    [[nodiscard]] EditorPanel& editor() const { return *editor_; }
    [[nodiscard]] bool hasResults() const { return !bench_.runs.shown().indices().empty(); }
    /// The shown results as a web page.
    [[nodiscard]] std::string report() const;

    [[nodiscard]] bool usesDevices() const override;
    [[nodiscard]] bool isBusy() const override;
    void cancel() override;
    void setPresenting(bool isPresenting) override;

private:
    void arrange();
    void addTabs();
    void offerCommands();
    void connectRuns();
    /// Shows the widgets that suit the open kernel, and whether the window is presenting.
    void showParts();
    void restoreChosenEdit();
    void kernelReplaced();
    void start(const RunOptions& options, const KernelText& text);
    void runOriginal();
    void runEnded(std::size_t run);
    void runIfPending();
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

    KernelDocument kernel_;
    EditHistory history_;
    SetupPanel* setup_;
    EditorPanel* editor_;
    Workbench bench_;
    EditComparison comparison_{*this, bench_};
    KernelReporter reporter_;
    KernelLines lines_{{*this, kernel_, *setup_, *editor_, bench_, history_}};
    ExercisePanel* exercise_;
    KernelBar* bar_;
    StepsPanel* steps_;
    QPlainTextEdit* output_ = outputBox("Output");
    QStackedWidget* views_ = new QStackedWidget;
    Splitter* columns_ = nullptr;

    /// The kernel's name in the results. A file that is opened again gets a new one, such as "scale.cl (2)".
    QString openedName_;
    KernelText underWay_; ///< The text that is being run, checked or graded.
    /// While runOriginal() is under way: the run of the edit to compare it with.
    std::optional<std::size_t> comparedRun_;
    bool isRunPending_ = false; ///< Run was pressed while the page was busy.
    bool isPresenting_ = false;
};

} // namespace kernelscope
