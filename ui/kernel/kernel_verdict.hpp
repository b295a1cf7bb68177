#pragma once

#include "kernel/edit_comparison.hpp"
#include "kernel/editor_panel.hpp"
#include "results/workbench.hpp"

namespace kernelscope {

/// The Kernel page's report and the notes under the editor's lines. Both say so when the text has changed
/// since.
class KernelVerdict : public QObject {
public:
    struct Parts {
        Page& page;
        const KernelDocument& kernel;
        const SetupPanel& setup;
        EditorPanel& editor;
        const Workbench& bench;
        const EditHistory& history;
    };

    /// `runOriginal` is offered if an edit has nothing to be compared with.
    KernelVerdict(Parts parts, const EditComparison& comparison, QAction* runOriginal);

    ReportView* const view = new ReportView;

    /// Shows the selected result, or else what to do next.
    void showSelection();
    /// `text` is what the report is about, if it can go out of date.
    void show(const Report& report, const std::vector<Diagnostic>& notes = {},
              std::optional<KernelText> text = {}, const QList<QAction*>& steps = {});

private:
    void review();
    void showReadiness();
    void markIfOutdated();
    [[nodiscard]] QList<QAction*> stepsAfter(std::size_t row) const;

    Parts parts_;
    const EditComparison& comparison_;
    QAction* runOriginal_;
    QAction* showJob_;
    QAction* chooseReference_;
    QAction* checkAgainstOriginal_;
    QAction* readKernels_;
    std::optional<KernelText> subject_;
    std::optional<Diagnostic> obstacle_;
    bool isOutdated_ = false;
};

} // namespace kernelscope
