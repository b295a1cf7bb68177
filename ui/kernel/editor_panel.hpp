#pragma once

#include "editor/code_editor.hpp"
#include "kernel/edit_history.hpp"
#include "kernel/job_form.hpp"
#include "models/kernel_document.hpp"
#include "widgets/report_view.hpp"
#include "workers/kernel_lister.hpp"
#include "workspace/page.hpp"

#include <QCheckBox>

namespace kernelscope {

/// Edits the open kernel's source, job and setup, in a tab each, and shows messages under their lines.
class EditorPanel : public Panel {
    Q_OBJECT

public:
    EditorPanel(Page& page, KernelDocument& document, QWidget* setup);

    /// Starts over with the document that has just been opened. `size` goes into the form, if there is one.
    void start(const QString& size);
    /// A bare source's job is edited in a form until it is saved, and then as text, which can express more.
    [[nodiscard]] bool usesForm() const { return usesForm_; }
    [[nodiscard]] bool lacksKernels() const { return usesForm_ && !form_->hasKernels(); }
    [[nodiscard]] bool isBusy() const { return lister_.isRunning(); }
    /// Compiles the source, to fill in the form.
    void listKernels();

    [[nodiscard]] KernelText text() const;
    /// The editors can undo it. Throws InputError.
    void restore(const KernelText& text);
    void showNotes(const std::vector<Diagnostic>& notes);
    void setNotesOutdated(bool areOutdated) { source_->setNotesOutdated(areOutdated); }
    [[nodiscard]] CodeEditor& sourceEditor() const { return *source_; }
    void showForm();
    void offerReferences();
    [[nodiscard]] bool canCheckAgainst(const QString& original) const;
    /// Adds a copy of the original's kernel to the source, and makes that the reference.
    void checkAgainst(const QString& original);
    /// Adds that copy to a source from before it was made, if the job needs it.
    [[nodiscard]] QString withReference(const QString& source) const;
    /// The buffers that the form fills with zeros, which hide mistakes.
    [[nodiscard]] QStringList zeroInputs() const;
    void showSetup() { tabs_->setCurrentIndex(tabs_->count() - 1); }

    /// Returns false if the user cancels. Throws InputError.
    bool save();
    /// Asks whether to save any changes. Returns false if the user cancels. Throws InputError.
    bool mayClose();

signals:
    void runWanted();
    void described(const kernelscope::Report& report, const std::vector<kernelscope::Diagnostic>& notes = {});
    /// The form has been filled in.
    void kernelsFound();
    /// Emitted whether or not any were found.
    void listingEnded();

private:
    void refresh();
    void kernelsListed(const std::vector<KernelSignature>& kernels, const std::string& problem);
    void takeJobFromForm(bool isUsersWork);

    Workspace& workspace_;
    KernelDocument& document_;
    KernelLister lister_;
    CustomSource listedSource_;
    bool usesForm_ = false;
    bool awaitsDevice_ = false;

    QCheckBox* runsOnSave_ = new QCheckBox("Run on change");
    QTabWidget* tabs_ = new QTabWidget;
    CodeEditor* source_ = new CodeEditor(CodeEditor::Syntax::Kernel);
    JobForm* form_ = new JobForm;
    CodeEditor* job_ = new CodeEditor(CodeEditor::Syntax::Toml);
    QString reference_; ///< The text that checkAgainst() has added.
    TextLabel* diskWarning_ = new TextLabel("diskWarning", TextStyle::Body, Tone::Bad);
};

} // namespace kernelscope
