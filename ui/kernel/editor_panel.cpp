#include "kernel/editor_panel.hpp"

#include "analysis/build_errors.hpp"
#include "base/language.hpp"
#include "jobs/cuda_words.hpp"
#include "jobs/file/frozen_copy.hpp"
#include "plan/kernel_source.hpp"
#include "style/dialogs.hpp"

#include <QAbstractButton>
#include <QFileInfo>
#include <QMessageBox>

namespace kernelscope {
namespace {

constexpr int sourceTab = 0;
constexpr int formTab = 1;
constexpr int jobTab = 2;
constexpr auto referenceSuffix = "_original";

} // namespace

EditorPanel::EditorPanel(Page& page, KernelDocument& document, QWidget* setup)
    : workspace_(page.workspace()), document_(document) {
    source_->setObjectName("sourceEditor");
    job_->setObjectName("jobEditor");
    tabs_->setObjectName("editorTabs");
    runsOnSave_->setObjectName("runsOnSave");
    runsOnSave_->setToolTip("For working in another editor: each save there runs the kernel here");
    setup->setContentsMargins(space::normal, space::normal, space::normal, 0);
    tabs_->addTab(source_, "");
    tabs_->addTab(scrolling(form_), "Job form");
    tabs_->addTab(job_, "");
    tabs_->addTab(scrolling(setup), "Setup");
    tabs_->setCornerWidget(runsOnSave_);
    setFocusProxy(source_);
    setLayout(columnOf({{tabs_, 1}, diskWarning_}, space::tight));

    connect(source_, &CodeEditor::edited, &document, &KernelDocument::setSourceText);
    connect(job_, &CodeEditor::edited, &document, &KernelDocument::setJobText);
    connect(form_, &JobForm::edited, this, [this] { takeJobFromForm(true); });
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
    reference_.clear();
    diskWarning_->showText({});
    usesForm_ = document_.isOpen() && document_.variant().empty() && document_.job().path.isEmpty();
    // A newly opened file must not run until the user asks, even if it changes on disk.
    runsOnSave_->setChecked(false);
    form_->reset(document_.source().name(), size);
    refresh();
    source_->forgetHistory();
    job_->forgetHistory();
    // A copy of a variant starts with the shared files. Scroll past them to its own code.
    const QString& text = document_.source().text;
    source_->scrollToLine(
        static_cast<int>(text.left(std::max<qsizetype>(text.lastIndexOf(endOfSharedFile), 0)).count('\n')));
    tabs_->setCurrentIndex(document_.source().path.isEmpty() ? jobTab : sourceTab);
    listKernels();
}

void EditorPanel::refresh() {
    const auto showFile = [this](int tab, CodeEditor& editor, const KernelDocument::File& file) {
        editor.setText(file.text);
        tabs_->setTabText(tab, file.name().replace('&', "&&") + (file.isModified() ? " ●" : ""));
        setTabOffered(*tabs_, tab, !file.path.isEmpty());
    };
    showFile(sourceTab, *source_, document_.source());
    showFile(jobTab, *job_, document_.job());
    usesForm_ = usesForm_ && !document_.job().isOnDisk;
    setTabOffered(*tabs_, formTab, usesForm_);
    job_->setReadOnly(usesForm_);
    runsOnSave_->setVisible(document_.source().isOnDisk);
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
        JobFile job{.parameters = form_->parameters()};
        job.sources = {{document_.source().name().toStdString()}};
        job.options.text = form_->buildOptions();
        const JobInputs inputs = readInputsOfJob(job, document_.source().path.toStdString(),
                                                 {.text = document_.source().text.toStdString()});
        listedSource_ = inputs.source;
        lister_.start(*device, listingOf(job, inputs));
        emit described(Report::saying(Tone::Neutral, "Compiling…",
                                      "The compiler names the kernels and their arguments."));
    } catch (const InputError& error) {
        emit described(Report::saying(Tone::Bad, "It cannot be compiled", error.what()));
    }
}

void EditorPanel::kernelsListed(const std::vector<KernelSignature>& kernels, const std::string& problem) {
    if (kernels.empty()) {
        const std::vector<Diagnostic> notes = compilerErrorsIn(problem);
        Report report =
            Report::saying(Tone::Bad, notes.empty() ? "No kernel was found" : "Does not compile", problem);
        if (!adviceOnCuda(listedSource_.text)) {
            report.notes.insert(report.notes.begin(), {.text = "If the source needs defines, give them under "
                                                               "Parameters in the job form. Then run it."});
        }
        emit described(report, notes);
    } else {
        form_->setKernels(kernels, listedSource_);
        takeJobFromForm(document_.job().isModified());
        emit kernelsFound();
    }
    emit workspace_.statusChanged("Found " + counted(kernels.size(), "kernel"));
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
    return {document_.source().text, document_.job().text, document_.includesState(), document_.source().path,
            usesForm_ ? form_->entries() : JobForm::Entries()};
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

bool EditorPanel::canCheckAgainst(const QString& original) const {
    const std::string kernel = form_->kernel().toStdString();
    return usesForm_ && !document_.source().text.contains(form_->kernel() + referenceSuffix) &&
           !frozenCopy(original.toStdString(), kernel, referenceSuffix).empty();
}

void EditorPanel::checkAgainst(const QString& original) {
    const QString name = form_->kernel() + referenceSuffix;
    reference_ = "\n// The original, whose output every edit must match. Leave it as it is.\n" +
                 qt(frozenCopy(original.toStdString(), form_->kernel().toStdString(), referenceSuffix));
    document_.setSourceText(document_.source().text + reference_);
    form_->setReference(name);
}

QString EditorPanel::withReference(const QString& source) const {
    const QString name = form_->kernel() + referenceSuffix;
    return usesForm_ && form_->reference() == name && !source.contains(name) ? source + reference_ : source;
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
    for (const auto& [editor, file] : {std::pair(job_, &document_.job()), {source_, &document_.source()}}) {
        std::multimap<std::uint64_t, QString> own;
        for (const Diagnostic& note : notes) {
            if (note.namesALine() && qt(note.place.file) == file->name()) {
                own.emplace(note.place.line, qt(note.text));
            }
        }
        editor->setNotes(own);
        // Switch tabs only for notes on the source. Notes on the job appear while the user types in the form.
        if (!own.empty() && editor == source_) {
            tabs_->setCurrentIndex(sourceTab);
        }
    }
}

bool EditorPanel::save() {
    const auto pathOf = [this](const KernelDocument::File& file, const QString& filter) {
        return file.isOnDisk ? file.path : askForSavePath(*this, "Save", file.path, filter);
    };
    if (const KernelDocument::File source = document_.source();
        !source.path.isEmpty() && (source.isModified() || !source.isOnDisk)) {
        const QString path = pathOf(source, qt(languageOfSource(source.path.toStdString()).fileFilter()));
        if (path.isEmpty()) {
            return false;
        }
        document_.saveSource(path);
    }
    if (const KernelDocument::File job = document_.job();
        !job.path.isEmpty() && (job.isModified() || !job.isOnDisk)) {
        const QString path = pathOf(job, "Job files (*.toml)");
        if (path.isEmpty()) {
            return false;
        }
        document_.saveJob(path);
        workspace_.recentFiles.add(path);
    }
    diskWarning_->showText({});
    emit workspace_.statusChanged("Saved");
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
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

} // namespace kernelscope

#include "moc_editor_panel.cpp"
