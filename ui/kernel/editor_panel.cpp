#include "kernel/editor_panel.hpp"

#include "analysis/build_errors.hpp"
#include "base/language.hpp"
#include "jobs/cuda_words.hpp"
#include "jobs/file/frozen_copy.hpp"
#include "plan/kernel_source.hpp"
#include "style/dialogs.hpp"

#include <QAbstractButton>
#include <QDir>
#include <QFileInfo>
#include <QMessageBox>

namespace kernelscope {
namespace {

constexpr int sourceTab = 0;
constexpr int formTab = 1;
constexpr int jobTab = 2;
/// checkAgainst() adds this to the name of the original kernel's copy.
constexpr auto referenceSuffix = "_original";

/// An empty path means that the document has no such file. One that was never saved has a suggested path.
bool needsSaving(const KernelDocument::File& file) {
    return !file.path.isEmpty() && (file.isModified() || !file.isOnDisk);
}

/// The notes that point at a line of the named file, by line.
std::multimap<std::uint64_t, QString> notesInFile(const std::vector<Diagnostic>& notes, const QString& name) {
    std::multimap<std::uint64_t, QString> byLine;
    for (const Diagnostic& note : notes) {
        if (note.namesALine() && qt(note.place.file) == name) {
            byLine.emplace(note.place.line, qt(note.text));
        }
    }
    return byLine;
}

} // namespace

EditorPanel::EditorPanel(Page& page, KernelDocument& document, QWidget* setup)
    : workspace_(page.workspace()), document_(document) {
    source_->setObjectName("sourceEditor");
    job_->setObjectName("jobEditor");
    tabs_->setObjectName("editorTabs");
    runsOnSave_->setObjectName("runsOnSave");
    runsOnSave_->setToolTip("For working in another editor: each save there runs the kernel here");
    setup->setContentsMargins(space::normal, space::normal, space::normal, 0);
    // The source's and the job's tabs get their files' names as titles in refresh().
    tabs_->addTab(source_, "");
    tabs_->addTab(scrolling(form_), "Job form");
    tabs_->addTab(job_, "");
    tabs_->addTab(scrolling(setup), "Setup");
    tabs_->setCornerWidget(runsOnSave_);
    setFocusProxy(source_);
    setLayout(columnOf({{tabs_, 1}, diskWarning_}, space::tight));

    connect(source_, &CodeEditor::edited, &document, &KernelDocument::setSourceText);
    connect(job_, &CodeEditor::edited, &document, &KernelDocument::setJobText);
    connect(form_, &JobForm::edited, this, [this] { takeJobFromForm(/*isUsersWork=*/true); });
    connect(form_, &JobForm::kernelsWanted, this, &EditorPanel::listKernels);
    connect(&document, &KernelDocument::changed, this, &EditorPanel::refresh);
    connect(&document, &KernelDocument::warned, diskWarning_, &TextLabel::showText);
    connect(&document, &KernelDocument::changedOnDisk, this, [this] {
        diskWarning_->showText({});
        if (runsOnSave_->isChecked()) {
            emit runWanted();
        }
    });
    connect(&lister_, &KernelLister::listed, this, &EditorPanel::kernelsListed);
    connect(&workspace_.devices, &DeviceModel::changed, this, [this] {
        if (awaitsDevice_) {
            listKernels();
        }
    });
}

void EditorPanel::start(const QString& size) {
    lister_.cancel();
    referenceText_.clear();
    diskWarning_->showText({});
    // The form is for a source that came without a job file, unless it is a copy of a built-in variant.
    usesForm_ = document_.isOpen() && document_.variant().empty() && document_.job().path.isEmpty();
    // A newly opened file must not run until the user asks, even if it changes on disk.
    runsOnSave_->setChecked(false);
    form_->reset(document_.source().name(), size);
    refresh();
    source_->forgetHistory();
    job_->forgetHistory();
    // A copy of a variant starts with the text of the files that the variants share. Scroll past that text to
    // the variant's own code.
    const QString& text = document_.source().text;
    const qsizetype sharedLength = std::max<qsizetype>(text.lastIndexOf(endOfSharedFile), 0);
    source_->scrollToLine(static_cast<int>(text.left(sharedLength).count('\n')));
    tabs_->setCurrentIndex(document_.source().path.isEmpty() ? jobTab : sourceTab);
    listKernels();
}

void EditorPanel::refresh() {
    const auto showFile = [this](int tab, CodeEditor& editor, const KernelDocument::File& file) {
        editor.setText(file.text);
        // A single & would mark a keyboard shortcut.
        QString title = file.name().replace('&', "&&");
        if (file.isModified()) {
            title += " ●";
        }
        tabs_->setTabText(tab, title);
        setTabOffered(*tabs_, tab, !file.path.isEmpty());
    };
    showFile(sourceTab, *source_, document_.source());
    showFile(jobTab, *job_, document_.job());
    // Once the job has been saved, it is edited as text.
    if (document_.job().isOnDisk) {
        usesForm_ = false;
    }
    setTabOffered(*tabs_, formTab, usesForm_);
    setTabOffered(*tabs_, tabs_->count() - 1, !document_.isExercise()); // Grading ignores the setup.
    const bool isBuiltIn = document_.job().path.startsWith(':');
    job_->setReadOnly(usesForm_ || isBuiltIn);
    runsOnSave_->setVisible(document_.source().isOnDisk && !isBuiltIn);
}

void EditorPanel::listKernels() {
    const auto device = workspace_.devices.firstOpenclDevice();
    awaitsDevice_ = usesForm_ && !device;
    if (!usesForm_) {
        return;
    }
    if (!device) {
        emit described(Report::saying(Tone::Neutral, "Waiting for a device",
                                      "Choose an OpenCL device, to find the kernels with its compiler."));
        return;
    }
    try {
        // Listing the kernels takes only a source, defines and options, so the job needs no launch.
        JobFile job{.parameters = form_->parameters()};
        job.sources = {{document_.source().name().toStdString()}};
        job.options.text = form_->buildOptions();
        const JobInputs inputs = readInputsOfJob(job, document_.source().path.toStdString(),
                                                 {.text = document_.source().text.toStdString()});
        listedSource_ = inputs.source;
        lister_.start(*device, kernelListQueryOf(job, inputs));
        emit described(Report::saying(Tone::Neutral, "Compiling…",
                                      "The compiler names the kernels and their arguments."));
    } catch (const InputError& error) {
        emit described(Report::saying(Tone::Bad, "It cannot be compiled", error.what()));
    }
}

void EditorPanel::kernelsListed(const std::vector<KernelSignature>& kernels, const std::string& problem) {
    if (kernels.empty()) {
        const std::vector<Diagnostic> notes = compilerErrorsIn(problem);
        const char* headline = notes.empty() ? "No kernel was found" : "Does not compile";
        Report report = Report::saying(Tone::Bad, headline, problem);
        // Suggest that defines are missing, unless the source looks like CUDA, which explains the failure.
        if (!adviceOnCuda(listedSource_.text)) {
            report.notes.insert(report.notes.begin(), {.text = "If the source needs defines, give them under "
                                                               "Parameters in the job form. Then run it."});
        }
        emit described(report, notes);
    } else {
        form_->setKernels(kernels, listedSource_);
        // The new job counts as an unsaved change only if the previous one did, since listing the kernels is
        // not an edit by the user.
        takeJobFromForm(document_.job().isModified());
        emit kernelsFound();
    }
    emit workspace_.statusChanged("Found " + qt(counted(kernels.size(), "kernel")));
    emit listingEnded();
}

void EditorPanel::takeJobFromForm(bool isUsersWork) {
    try {
        if (usesForm_ && form_->hasKernels()) {
            document_.setDraftJob(form_->job(), isUsersWork);
        }
    } catch (const InputError& error) {
        document_.setProblem(error.diagnostic());
    }
}

KernelText EditorPanel::text() const {
    KernelText current{.source = document_.source().text,
                       .job = document_.job().text,
                       .includesState = document_.includesState(),
                       .sourcePath = document_.source().path};
    if (usesForm_) {
        current.form = form_->entries();
    }
    return current;
}

void EditorPanel::restore(const KernelText& text) {
    if (document_.job().isOnDisk && QFileInfo(text.sourcePath) != QFileInfo(document_.source().path)) {
        throw InputError("that edit is of {}, and the job now names another source",
                         text.sourcePath.toStdString());
    }
    if (usesForm_) {
        form_->restore(text.form);
    } else if (!text.job.isEmpty()) {
        document_.setJobText(text.job);
    }
    document_.setSourceText(withReference(text.source));
}

void EditorPanel::showForm() {
    tabs_->setCurrentIndex(usesForm_ ? formTab : jobTab);
}

void EditorPanel::offerReferences() {
    showForm();
    if (usesForm_) {
        form_->offerReferences();
    }
}

// frozenCopy() copies a kernel and all that it uses, with the suffix added to each name. It gives an empty
// text if it cannot find the kernel.
bool EditorPanel::canCheckAgainst(const QString& original) const {
    const std::string kernel = form_->kernel().toStdString();
    return usesForm_ && !document_.source().text.contains(form_->kernel() + referenceSuffix) &&
           !frozenCopy(original.toStdString(), kernel, referenceSuffix).empty();
}

void EditorPanel::checkAgainst(const QString& original) {
    const QString name = form_->kernel() + referenceSuffix;
    referenceText_ = "\n// The original, whose output every edit must match. Leave it as it is.\n" +
                     qt(frozenCopy(original.toStdString(), form_->kernel().toStdString(), referenceSuffix));
    document_.setSourceText(document_.source().text + referenceText_);
    form_->setReference(name);
}

QString EditorPanel::withReference(const QString& source) const {
    const QString name = form_->kernel() + referenceSuffix;
    if (usesForm_ && form_->reference() == name && !source.contains(name)) {
        return source + referenceText_;
    }
    return source;
}

QStringList EditorPanel::zeroInputs() const {
    QStringList names;
    if (usesForm_ && form_->hasKernels() && !document_.problem()) {
        for (const JobBuffer& buffer : form_->job().buffers) {
            if (buffer.role == BufferRole::Input && buffer.data.text == zeroData) {
                names.append(qt(buffer.name));
            }
        }
    }
    return names;
}

void EditorPanel::showNotes(const std::vector<Diagnostic>& notes) {
    job_->setNotes(notesInFile(notes, document_.job().name()));
    const auto sourceNotes = notesInFile(notes, document_.source().name());
    source_->setNotes(sourceNotes);
    // Switch tabs only for notes on the source. Notes on the job appear while the user types in the form, and
    // switching would interrupt the typing.
    if (!sourceNotes.empty()) {
        tabs_->setCurrentIndex(sourceTab);
    }
}

QString EditorPanel::jobPathFor(const QString& sourcePath) {
    const QFileInfo source(sourcePath);
    QString path = source.dir().filePath(source.completeBaseName() + ".toml");
    // With another source, the open job's file would be changed to name that one.
    const bool isOpenJob = document_.job().isOnDisk && QFileInfo(path) == QFileInfo(document_.job().path) &&
                           source == QFileInfo(document_.source().path);
    if (QFileInfo::exists(path) && !isOpenJob) {
        return askForSavePath(*this, "Save the job", path, "Job files (*.toml)");
    }
    return path;
}

bool EditorPanel::saveAs() {
    const QString oldPath = document_.source().path;
    const QString path =
        askForSavePath(*this, "Save as", oldPath, qt(languageOfSource(oldPath.toStdString()).fileFilter()));
    if (path.isEmpty()) {
        return false;
    }
    QString jobPath;
    if (!document_.job().path.isEmpty() && !document_.isExercise()) {
        jobPath = jobPathFor(path);
        if (jobPath.isEmpty()) {
            return false;
        }
    }
    const KernelDocument::JobMover mover = document_.saveAs(path, jobPath);
    form_->setSourceName(document_.source().name());
    workspace_.recentFiles.add(jobPath.isEmpty() ? path : jobPath);
    diskWarning_->showText({});
    emit savedAs(mover);
    if (jobPath.isEmpty()) {
        emit workspace_.statusChanged("Saved " + path);
    } else {
        emit workspace_.statusChanged(
            QString("Saved %1, and its job as %2").arg(path, document_.job().name()));
    }
    return true;
}

bool EditorPanel::save() {
    const KernelDocument::File source = document_.source();
    if (needsSaving(source) && !source.isOnDisk) {
        return saveAs();
    }
    if (needsSaving(source)) {
        document_.saveSource(source.path);
    }
    const KernelDocument::File job = document_.job();
    if (needsSaving(job)) {
        const QString path =
            job.isOnDisk ? job.path : askForSavePath(*this, "Save", job.path, "Job files (*.toml)");
        if (path.isEmpty()) {
            return false;
        }
        document_.saveJob(path);
        workspace_.recentFiles.add(path);
    }
    diskWarning_->showText({});
    if (document_.assignments().empty() && document_.group().empty()) {
        emit workspace_.statusChanged("Saved");
    } else {
        emit workspace_.statusChanged(
            "Saved, without the toolbar's values. To keep those, write them into the job.");
    }
    return true;
}

bool EditorPanel::mayClose() {
    if (!document_.isModified()) {
        return true;
    }
    QMessageBox question(QMessageBox::Question, "KernelScope",
                         "The kernel " + document_.source().name() +
                             " or its job has changes that are not saved.",
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question.setTextFormat(Qt::PlainText);
    question.button(QMessageBox::Discard)->setText("Discard");
    const int answer = question.exec();
    if (answer == QMessageBox::Save) {
        return save();
    }
    return answer == QMessageBox::Discard;
}

} // namespace kernelscope

#include "moc_editor_panel.cpp"
