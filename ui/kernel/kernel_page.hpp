#pragma once

#include "kernel/kernel_bar.hpp"
#include "kernel/kernel_lines.hpp"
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
    /// Also runs the built-in variant, as the baseline for the edits.
    void openCopy(const std::string& caseAndVariant, const RunOptions& options);
    void openSourceOf(const Result& row, const RunOptions& options);
    void openExercise(const std::string& caseName, const RunOptions& options);
    void run();
    void check();
    [[nodiscard]] bool canCheck() const { return bench_.canCheck(); }

    [[nodiscard]] KernelDocument& document() { return kernel_; }
    [[nodiscard]] SetupPanel& setup() const { return *setup_; }
    [[nodiscard]] EditorPanel& editor() const { return *editor_; }
    [[nodiscard]] bool hasResults() const { return !bench_.runs.shown().indices().empty(); }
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
    void showParts();
    void kernelReplaced();
    void start(const RunOptions& options, const KernelText& text);
    void runOriginal();
    void runEnded(std::size_t run);
    void runIfWanted();
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

    KernelDocument kernel_;
    EditHistory history_;
    SetupPanel* setup_;
    EditorPanel* editor_;
    Workbench bench_;
    EditComparison comparison_{*this, bench_};
    KernelVerdict verdict_;
    KernelLines lines_{{*this, kernel_, *setup_, *editor_, bench_, history_}};
    ExercisePanel* exercise_;
    KernelBar* bar_;
    StepsPanel* steps_;
    QPlainTextEdit* output_ = outputBox("Output");
    QStackedWidget* views_ = new QStackedWidget;
    Splitter* columns_ = nullptr;

    QString openedName_;  ///< Tells this kernel's runs from those of an earlier time that it was open.
    KernelText underWay_; ///< The text that is being run, checked or graded.
    std::optional<std::size_t> comparedRun_; ///< The edit for whose sake the original is running.
    bool runsAgain_ = false;                 ///< Run was pressed while the page was busy.
    bool isPresenting_ = false;
};

} // namespace kernelscope
