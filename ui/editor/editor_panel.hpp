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

/// The open kernel's source and job, with what the latest run or check says about their lines.
class EditorPanel : public QWidget {
    Q_OBJECT

public:
    static constexpr auto usualHint = "Ctrl+Enter builds, validates and times it.";

    explicit EditorPanel(KernelDocument& document);

    /// Puts buttons for the window's actions in front of its own.
    void addActionButtons(const QList<QAction*>& actions);
    /// The device that a source is compiled on to find its kernels.
    void setDevice(std::optional<DeviceInfo> device);
    [[nodiscard]] bool isBusy() const { return lister_.isRunning(); }

    void showOutcome(Tone tone, const QString& message, const std::vector<Diagnostic>& notes);
    /// Asks about unsaved work. False if the user cancels. Throws InputError.
    bool mayClose();
    /// The same, and then closes the document.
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
    /// False if the user cancels.
    bool save();
    void guarded(const std::function<void()>& action);

    KernelDocument& document_;
    KernelLister lister_;
    std::optional<DeviceInfo> device_;
    bool usesForm_ = false;    ///< Until it is saved. Then its text, which can hold more, takes over.
    bool warnsOfDisk_ = false; ///< The outcome is about a file that changed, which saving settles.

    QHBoxLayout* buttons_ = new QHBoxLayout;
    QCheckBox* runsOnSave_ = new QCheckBox("Run on change");
    QTabWidget* tabs_ = new QTabWidget;
    CodeEditor* source_ = new CodeEditor(CodeEditor::Language::OpenclC);
    JobForm* form_ = new JobForm;
    CodeEditor* job_ = new CodeEditor(CodeEditor::Language::Toml);
    ToneLabel* outcome_;
};

} // namespace kernelscope
