#pragma once

#include "analysis/build_errors.hpp"
#include "editor/code_editor.hpp"
#include "editor/job_form.hpp"
#include "models/kernel_document.hpp"
#include "style/tone_label.hpp"
#include "workers/kernel_lister.hpp"

#include <QCheckBox>
#include <QTabWidget>

namespace kernelscope {

/// Edits the open kernel's source and job, and shows the latest run's or check's messages at their lines.
class EditorPanel : public QWidget {
    Q_OBJECT

public:
    static constexpr auto usualHint = "Ctrl+Enter builds, validates and times it.";

    explicit EditorPanel(KernelDocument& document);

    /// Adds buttons for the window's actions, to the left of the panel's own buttons.
    void addActionButtons(const QList<QAction*>& actions);
    /// Sets the device whose compiler is used to list a source's kernels.
    void setDevice(std::optional<DeviceInfo> device);
    [[nodiscard]] bool isBusy() const { return lister_.isRunning(); }

    void showOutcome(Tone tone, const QString& message, const std::vector<Diagnostic>& notes);
    /// Asks whether to save any changes. Returns false if the user cancels. Throws InputError.
    bool mayClose();
    /// Closes the document if mayClose() allows it.
    bool closeDocument();

    [[nodiscard]] QSize sizeHint() const override { return {540, 600}; }

signals:
    void runWanted();
    void finished(const QString& status);
    void failed(const kernelscope::Diagnostic& error);

private:
    void start();
    void refresh();
    void listKernels();
    void kernelsListed(const std::vector<KernelSignature>& kernels, const std::string& problem);
    void takeJobFromForm(bool isUsersWork);
    /// Returns false if the user cancels.
    bool save();
    void guarded(const std::function<void()>& action);

    KernelDocument& document_;
    KernelLister lister_;
    CustomSource listedSource_;
    std::optional<DeviceInfo> device_;
    /// The job is edited in the form until it is saved, and then as text, which can express more.
    bool usesForm_ = false;
    bool warnsOfDisk_ = false; ///< The outcome label warns about a file on disk. Saving clears the warning.

    QHBoxLayout* buttons_ = new QHBoxLayout;
    QCheckBox* runsOnSave_ = new QCheckBox("Run on change");
    QTabWidget* tabs_ = new QTabWidget;
    CodeEditor* source_ = new CodeEditor(CodeEditor::Language::OpenclC);
    JobForm* form_ = new JobForm;
    CodeEditor* job_ = new CodeEditor(CodeEditor::Language::Toml);
    ToneLabel* outcome_;
};

} // namespace kernelscope
