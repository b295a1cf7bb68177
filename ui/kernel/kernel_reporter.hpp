#pragma once

#include "kernel/edit_comparison.hpp"
#include "kernel/kernel_lines.hpp"
#include "kernel/kernel_page_parts.hpp"

namespace kernelscope {

/// Fills the Kernel page's result panel, and puts notes under the editor's lines. It marks both as outdated
/// once the user edits the text that they are about.
class KernelReporter : public QObject {
public:
    /// `parts` refers to the Kernel page and its members, such as the editor and the workbench (`bench`),
    /// which knows the selected row. `runOriginal` runs the source as it was opened. It is offered if an edit
    /// has nothing to be compared with.
    KernelReporter(KernelPageParts parts, const EditComparison& comparison, const KernelLines& lines,
                   QAction* runOriginal);

    ReportView* const view = new ReportView;

    /// Shows the selected result, or else what to do next.
    void showSelection();
    /// Shows the report. `notes` go under lines of the editor, and `steps` become buttons. `text` is the
    /// editor's text that the report is about. If no text is given, the report is never marked as outdated.
    void show(const Report& report, const std::vector<Diagnostic>& notes = {},
              std::optional<KernelText> text = {}, const QList<QAction*>& steps = {});

private:
    /// Called when the setup changes. Shows a new reason why the kernel cannot run, or removes an old one.
    void followSetup();
    /// Says that the kernel is ready to run, or why it is not.
    void showReadiness();
    /// Whether the source, its includes or the job differ from those that the shown report is about.
    [[nodiscard]] bool hasTextChanged() const;
    /// Adds or removes the "outdated" mark on the report and on the editor's notes.
    void markIfOutdated();
    /// The buttons for a result. The first is the likeliest next step.
    [[nodiscard]] QList<QAction*> stepsAfter(std::size_t row) const;
    /// The buttons for a result that was not timed, such as one that failed to build.
    [[nodiscard]] QList<QAction*> stepsAfterUnmeasured(const Result& result) const;

    KernelPageParts parts_;
    const EditComparison& comparison_;
    const KernelLines& lines_;
    QAction* runOriginal_;
    QAction* showJob_;
    QAction* chooseReference_;
    QAction* checkAgainstOriginal_;
    QAction* readKernels_;
    std::optional<KernelText> reportedText_; ///< What the shown report is about.
    std::optional<Diagnostic> setupError_;   ///< Why the kernel cannot run.
    bool showsSelection_ = false;            ///< The shown report is that of the selected row.
    bool isOutdated_ = false;
};

} // namespace kernelscope
