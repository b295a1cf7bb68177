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

/// Edits the open kernel's source, job and setup, in a tab each, and shows messages under their lines. The
/// setup is the panel with a run's options. The job has two tabs: its text, and the "form", which has a field
/// for each of its parts (see usesForm()).
class EditorPanel : public Panel {
    Q_OBJECT

public:
    EditorPanel(Page& page, KernelDocument& document, QWidget* setup);

    /// Starts over with the document that has just been opened. `size` is the text of the setup's Sizes
    /// field. It goes into the form, if there is one.
    void start(const QString& size);
    /// Has the form time `kernel`, and check it against `reference`.
    void prefer(const QString& kernel, const QString& reference) { form_->prefer(kernel, reference); }
    /// Whether the job is edited in the form. A source that is opened without a job file gets the form.
    /// Once its job is saved, that is edited as text, which can express more.
    [[nodiscard]] bool usesForm() const { return usesForm_; }
    /// Whether the form still waits for the compiler to name the source's kernels.
    [[nodiscard]] bool lacksKernels() const { return usesForm_ && !form_->hasKernels(); }
    [[nodiscard]] bool isBusy() const { return lister_.isRunning(); }
    /// Compiles the source, to fill in the form. It does nothing without the form, and waits if no OpenCL
    /// device is ticked.
    void listKernels();

    [[nodiscard]] KernelText text() const;
    /// Puts an earlier source and job back, as a step that the editors can undo. Throws InputError.
    void restore(const KernelText& text);
    /// Replaces the notes under the lines of the source and of the job. One that names no line of those is
    /// left out.
    void showNotes(const std::vector<Diagnostic>& notes);
    void setNotesOutdated(bool areOutdated) { source_->setNotesOutdated(areOutdated); }
    [[nodiscard]] CodeEditor& sourceEditor() const { return *source_; }
    /// Shows the job: in the form if that is in use, and otherwise as text.
    void showForm();
    /// Shows the job, and opens the form's list of reference kernels.
    void offerReferences();
    /// Whether checkAgainst() can be used: the job is in the form, the source has no such copy yet, and the
    /// kernel can be found in `original`.
    [[nodiscard]] bool canCheckAgainst(const QString& original) const;
    /// Copies the job's kernel from the source text `original` to the end of the edited source, and makes
    /// the copy the reference that validates the output.
    void checkAgainst(const QString& original);
    /// Returns `source` with the copy that checkAgainst() made appended, if the job uses that copy as its
    /// reference and `source` lacks it. A source from before the call of checkAgainst() lacks it.
    [[nodiscard]] QString withReference(const QString& source) const;
    /// The names of the inputs that the form fills with zeros. Such an input hides mistakes, since reading
    /// the wrong element gives the same value.
    [[nodiscard]] QStringList zeroInputs() const;
    void showSetup() { tabs_->setCurrentIndex(tabs_->count() - 1); }

    /// Returns false if the user cancels. Throws InputError.
    bool save();
    /// The same, but asks for a new name for the source. The job goes beside it.
    bool saveAs();
    /// Asks whether to save any changes. Returns false if the user cancels. Throws InputError.
    bool mayClose();

signals:
    /// A file has changed on disk while "Run on change" is ticked.
    void runWanted();
    /// Says how the listing of the kernels is going. `notes` belong under lines of the source.
    void described(const kernelscope::Report& report, const std::vector<kernelscope::Diagnostic>& notes = {});
    /// The source has a new path, and the job's text has been through `mover`.
    void savedAs(const kernelscope::KernelDocument::JobMover& mover);
    /// The form has been filled in.
    void kernelsFound();
    /// Emitted whether or not any kernels were found.
    void listingEnded();

private:
    /// Brings the editors and their tabs up to date with the document.
    void refresh();
    /// Takes the compiler's answer. If `kernels` is empty, `problem` says why.
    void kernelsListed(const std::vector<KernelSignature>& kernels, const std::string& problem);
    /// Stores the form's job, or the form's error, in the document. `isUsersWork` makes the job count as an
    /// unsaved change.
    void takeJobFromForm(bool isUsersWork);
    /// Where saveAs() puts the job: beside the source and of its name, unless that would replace another
    /// file. It then asks. Empty if the user cancels.
    QString jobPathFor(const QString& sourcePath);

    Workspace& workspace_;
    KernelDocument& document_;
    /// Compiles the source in a worker, to learn the names and the arguments of its kernels.
    KernelLister lister_;
    /// The source that was last sent to `lister_`.
    CustomSource listedSource_;
    bool usesForm_ = false;
    bool awaitsDevice_ = false; ///< The kernels are listed as soon as there is a device to compile them.

    QCheckBox* runsOnSave_ = new QCheckBox("Run on change");
    QTabWidget* tabs_ = new QTabWidget;
    CodeEditor* source_ = new CodeEditor(CodeEditor::Syntax::Kernel);
    JobForm* form_ = new JobForm;
    CodeEditor* job_ = new CodeEditor(CodeEditor::Syntax::Toml);
    QString referenceText_; ///< The text that checkAgainst() has added.
    TextLabel* diskWarning_ = new TextLabel("diskWarning", TextStyle::Body, Tone::Bad);
};

} // namespace kernelscope
