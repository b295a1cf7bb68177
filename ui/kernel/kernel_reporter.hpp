#pragma once

#include "kernel/edit_comparison.hpp"
#include "kernel/kernel_page_parts.hpp"

namespace kernelscope {

/// Fills the Kernel page's result panel, and puts notes under the editor's lines. It marks both as outdated
/// once the user edits the text that they are about.
class KernelReporter : public QObject {
public:
    /// `runOriginal` is offered if an edit has nothing to be compared with.
    KernelReporter(KernelPageParts parts, const EditComparison& comparison, QAction* runOriginal);

    ReportView* const view = new ReportView;

    /// Shows the selected result, or else what to do next.
    void showSelection();
    /// `notes` go under lines of the editor, and `steps` become buttons. `text` is what the report is about.
    /// Without it, the report never goes out of date.
    void show(const Report& report, const std::vector<Diagnostic>& notes = {},
              std::optional<KernelText> text = {}, const QList<QAction*>& steps = {});

private:
    void followSetup();
    /// Says that the kernel is ready to run, or why it is not.
    void showReadiness();
    [[nodiscard]] bool hasTextChanged() const;
    void markIfOutdated();
    /// The buttons for a result. The first is the likeliest next step.
    [[nodiscard]] QList<QAction*> stepsAfter(std::size_t row) const;
    [[nodiscard]] QList<QAction*> stepsWithoutATime(const Result& result) const;
    [[nodiscard]] bool isExercise() const;

    KernelPageParts parts_;
    const EditComparison& comparison_;
    QAction* runOriginal_;
    QAction* showJob_;
    QAction* chooseReference_;
    QAction* checkAgainstOriginal_;
    QAction* readKernels_;
    std::optional<KernelText> reportedText_; ///< What the shown report is about.
    std::optional<Diagnostic> setupError_;   ///< Why the kernel cannot run.
    bool isOutdated_ = false;
};

} // namespace kernelscope
