#include "editor/editor_panel.hpp"

#include "jobs/cuda_words.hpp"
#include "plan/kernel_source.hpp"
#include "style/dialogs.hpp"
#include "style/plain_text.hpp"
#include "style/theme.hpp"

#include <QAbstractButton>
#include <QMessageBox>
#include <QScrollArea>
#include <QToolButton>

namespace kernelscope {
namespace {

constexpr int sourceTab = 0;
constexpr int formTab = 1;
constexpr int jobTab = 2;

} // namespace

EditorPanel::EditorPanel(KernelDocument& document)
    : document_(document), outcome_(new ToneLabel("outcome", Tone::Neutral)) {
    source_->setObjectName("sourceEditor");
    job_->setObjectName("jobEditor");
    tabs_->setObjectName("editorTabs");
    runsOnSave_->setObjectName("runsOnSave");
    runsOnSave_->setToolTip("For working in another editor: each save there runs the kernel here");
    auto* formPage = new QScrollArea;
    formPage->setWidget(form_);
    formPage->setWidgetResizable(true);
    formPage->setFrameShape(QFrame::NoFrame);
    tabs_->addTab(source_, "");
    tabs_->addTab(formPage, "Job form");
    tabs_->addTab(job_, "");

    setFocusProxy(source_);

    auto* save = new QAction("Save", this);
    auto* close = new QAction("Close", this);
    save->setObjectName("saveKernel");
    save->setToolTip("Save the source and the job (Ctrl+S in the editor)");
    close->setObjectName("closeKernel");
    close->setToolTip("Close the kernel, and go back to the built-in cases");
    buttons_->setSpacing(3);
    buttons_->addStretch();
    buttons_->addWidget(runsOnSave_);
    addActionButtons({save, close});

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(4, 2, 0, 0);
    layout->setSpacing(4);
    layout->addLayout(buttons_);
    layout->addWidget(tabs_, 1);
    layout->addWidget(outcome_);

    connect(save, &QAction::triggered, this, [this] { guarded([this] { this->save(); }); });
    connect(close, &QAction::triggered, this, [this] { guarded([this] { closeDocument(); }); });
    connect(source_, &CodeEditor::saveWanted, save, &QAction::trigger);
    connect(job_, &CodeEditor::saveWanted, save, &QAction::trigger);
    connect(source_, &CodeEditor::edited, &document, &KernelDocument::setSourceText);
    connect(job_, &CodeEditor::edited, &document, &KernelDocument::setJobText);
    connect(form_, &JobForm::edited, this, [this] { takeJobFromForm(true); });
    connect(form_, &JobForm::kernelsWanted, this, &EditorPanel::listKernels);
    connect(&document, &KernelDocument::replaced, this, &EditorPanel::start);
    connect(&document, &KernelDocument::changed, this, &EditorPanel::refresh);
    connect(&document, &KernelDocument::warned, this, [this](const QString& warning) {
        showOutcome(Tone::Bad, warning, {});
        warnsOfDisk_ = true;
    });
    connect(&document, &KernelDocument::changedOnDisk, this, [this] {
        if (runsOnSave_->isChecked()) {
            emit runWanted();
        }
    });
    connect(&lister_, &KernelLister::listed, this, &EditorPanel::kernelsListed);
}

void EditorPanel::addActionButtons(const QList<QAction*>& actions) {
    for (int index = 0; QAction * action : actions) {
        auto* button = new QToolButton;
        button->setDefaultAction(action);
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        buttons_->insertWidget(index++, button);
        button->setVisible(action->isVisible());
        connect(action, &QAction::visibleChanged, button, [=] { button->setVisible(action->isVisible()); });
    }
}

void EditorPanel::guarded(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        emit failed(error.diagnostic());
    }
}

void EditorPanel::start() {
    lister_.cancel();
    usesForm_ = document_.isOpen() && document_.variant().empty() && document_.job().path.isEmpty();
    // A newly opened file must not run until the user asks, even if it changes on disk.
    runsOnSave_->setChecked(false);
    form_->reset(document_.source().name());
    refresh();
    source_->forgetHistory();
    job_->forgetHistory();
    // A copy of a variant starts with the shared files. Scroll past them to its own code.
    const QString& text = document_.source().text;
    source_->scrollToLine(
        static_cast<int>(text.left(std::max<qsizetype>(text.lastIndexOf(endOfSharedFile), 0)).count('\n')));
    tabs_->setCurrentIndex(document_.source().path.isEmpty() ? jobTab : usesForm_ ? formTab : sourceTab);
    showOutcome(Tone::Neutral, usualHint, {});
    listKernels();
}

void EditorPanel::refresh() {
    const auto showFile = [this](int tab, CodeEditor& editor, const KernelDocument::File& file) {
        editor.setText(file.text);
        tabs_->setTabText(tab, file.name().replace('&', "&&") + (file.isModified() ? " ●" : ""));
        tabs_->setTabVisible(tab, !file.path.isEmpty());
    };
    showFile(sourceTab, *source_, document_.source());
    showFile(jobTab, *job_, document_.job());
    usesForm_ = usesForm_ && !document_.job().isOnDisk;
    tabs_->setTabVisible(formTab, usesForm_);
    job_->setReadOnly(usesForm_);
    runsOnSave_->setVisible(document_.source().isOnDisk);
}

void EditorPanel::setDevice(std::optional<DeviceInfo> device) {
    const bool isTheFirst = device && !device_;
    device_ = std::move(device);
    if (isTheFirst) {
        listKernels();
    }
}

void EditorPanel::listKernels() {
    if (!usesForm_) {
        return;
    }
    try {
        if (!device_) {
            throw InputError("Tick an OpenCL device in the setup, to find the kernels with its compiler.");
        }
        JobFile job{.parameters = form_->parameters()};
        job.sources = {{document_.source().name().toStdString()}};
        job.options.text = form_->buildOptions();
        const JobInputs inputs = readInputsOfJob(job, document_.source().path.toStdString(),
                                                 {.text = document_.source().text.toStdString()});
        listedSource_ = inputs.source;
        lister_.start(*device_, listingOf(job, inputs));
        showOutcome(Tone::Neutral, "Compiling, to find the kernels…", {});
    } catch (const InputError& error) {
        showOutcome(Tone::Bad, error.what(), {});
    }
}

void EditorPanel::kernelsListed(const std::vector<KernelSignature>& kernels, const std::string& problem) {
    if (kernels.empty()) {
        const std::vector<Diagnostic> notes = compilerErrorsIn(problem);
        showOutcome(
            Tone::Bad,
            (adviceOnCuda(listedSource_.text) ? ""
                                              : "If the source needs defines, give them under Parameters. ") +
                qt(notes.empty() ? problem
                                 : fmt::format("Line {}: {}", notes.front().place.line, notes.front().text)),
            notes);
        tabs_->setCurrentIndex(formTab);
    } else {
        form_->setKernels(kernels, listedSource_);
        takeJobFromForm(document_.job().isModified());
        showOutcome(Tone::Neutral, "The form is a guess from the source. Correct it, and press Ctrl+Enter.",
                    {});
    }
    emit finished("Found " + counted(kernels.size(), "kernel"));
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

void EditorPanel::showOutcome(Tone tone, const QString& message, const std::vector<Diagnostic>& notes) {
    constexpr int longest = 400;
    outcome_->setTone(tone);
    warnsOfDisk_ = false;
    outcome_->setText(message.simplified().left(longest));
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
    const auto pathOf = [this](const KernelDocument::File& file, const char* filter) {
        return file.isOnDisk ? file.path : askForSavePath(*this, "Save", file.path, filter);
    };
    if (const KernelDocument::File source = document_.source();
        !source.path.isEmpty() && (source.isModified() || !source.isOnDisk)) {
        const QString path = pathOf(source, "OpenCL C (*.cl)");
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
    }
    if (warnsOfDisk_) {
        showOutcome(Tone::Neutral, usualHint, {});
    }
    emit finished("Saved");
    return true;
}

bool EditorPanel::mayClose() {
    if (!document_.isModified()) {
        return true;
    }
    QMessageBox question(QMessageBox::Question, "KernelScope",
                         "The kernel in the editor has changes that are not saved.",
                         QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel, this);
    question.button(QMessageBox::Discard)->setText("Discard");
    const int answer = question.exec();
    return answer == QMessageBox::Discard || (answer == QMessageBox::Save && save());
}

bool EditorPanel::closeDocument() {
    if (!mayClose()) {
        return false;
    }
    if (document_.isOpen()) {
        document_.close();
    }
    return true;
}

} // namespace kernelscope

#include "moc_editor_panel.cpp"
