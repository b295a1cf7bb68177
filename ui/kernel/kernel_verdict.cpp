#include "kernel/kernel_verdict.hpp"

#include "classroom/exercise.hpp"
#include "widgets/buttons.hpp"

namespace kernelscope {

KernelVerdict::KernelVerdict(Parts parts, const EditComparison& comparison, QAction* runOriginal)
    : parts_(parts), comparison_(comparison), runOriginal_(runOriginal),
      showJob_(
          localAction(*this, "showJob", "list_alt", "See the job", [this] { parts_.editor.showForm(); })),
      chooseReference_(localAction(*this, "chooseReference", "fact_check", "Add a check",
                                   [this] { parts_.editor.offerReferences(); })),
      checkAgainstOriginal_(localAction(*this, "checkAgainstOriginal", "fact_check",
                                        "Check against the original",
                                        [this] {
                                            parts_.editor.checkAgainst(parts_.history.original());
                                            parts_.page.action(Command::RunKernel)->trigger();
                                        })),
      readKernels_(localAction(*this, "readKernelsAgain", "refresh", "Read the kernels again",
                               [this] { parts_.editor.listKernels(); })) {
    chooseReference_->setToolTip("Name a kernel or a Python function whose output is right");
    checkAgainstOriginal_->setToolTip(
        "Add a copy of the original kernel to the source, and compare every output with that one's");
    connect(&parts.setup, &SetupPanel::changed, this, &KernelVerdict::review);
    connect(&parts.bench, &Workbench::selected, this, &KernelVerdict::showSelection);
    connect(&parts.editor, &EditorPanel::kernelsFound, this, &KernelVerdict::showSelection);
    connect(&parts.editor, &EditorPanel::described, this,
            [this](const Report& report, const std::vector<Diagnostic>& notes) {
                if (report.tone == Tone::Bad) {
                    show(report, notes, parts_.editor.text(),
                         {parts_.page.action(Command::RunKernel), showJob_});
                } else {
                    show(report, notes);
                }
            });
}

void KernelVerdict::show(const Report& report, const std::vector<Diagnostic>& notes,
                         std::optional<KernelText> text, const QList<QAction*>& steps) {
    subject_ = std::move(text);
    view->showReport(report, steps);
    isOutdated_ = false;
    markIfOutdated();
    // The lines may have moved since, so a note could point at the wrong one.
    parts_.editor.showNotes(isOutdated_ ? std::vector<Diagnostic>() : notes);
}

void KernelVerdict::markIfOutdated() {
    const KernelDocument& kernel = parts_.kernel;
    // Saving a form's job rewrites its paths, which changes nothing.
    const bool isOutdated =
        subject_ &&
        (subject_->source != kernel.source().text || subject_->includesState != kernel.includesState() ||
         (subject_->job != kernel.job().text &&
          (subject_->form.empty() || parts_.editor.usesForm() || kernel.job().isModified())));
    if (std::exchange(isOutdated_, isOutdated) != isOutdated) {
        view->setOutdated(isOutdated ? "The text has changed since. Ctrl+Enter runs it." : "");
        parts_.editor.setNotesOutdated(isOutdated);
    }
}

void KernelVerdict::review() {
    // A source without a job has no obstacle yet, since Run drafts one.
    const bool canHaveOne = parts_.kernel.isOpen() && !parts_.editor.lacksKernels() &&
                            !parts_.page.workspace().devices.isListing();
    const auto obstacle = canHaveOne ? parts_.setup.obstacle() : std::nullopt;
    if (std::exchange(obstacle_, obstacle) == obstacle) {
        markIfOutdated();
    } else if (obstacle) {
        showReadiness();
    } else if (!parts_.bench.runner.isRunning()) {
        showSelection();
    }
}

void KernelVerdict::showReadiness() {
    if (obstacle_) {
        return show(Report::saying(Tone::Bad, "It cannot run yet", obstacle_->describe()), {*obstacle_});
    }
    Report report =
        Report::saying({}, "Ready to run",
                       "Run builds the kernel, checks its output and times it. Then change the code "
                       "and run it again, to see what you have gained.");
    QList<QAction*> steps{parts_.page.action(Command::RunKernel)};
    if (parts_.editor.usesForm()) {
        report.notes.push_back({"Its job is a guess",
                                "KernelScope chose the sizes, the data and the grid from the source. You "
                                "can change them in the job form."});
        steps.append(showJob_);
    } else if (!exerciseNamedIn(parts_.kernel.source().text.toStdString()).empty()) {
        report.notes = {{.text = "Write the missing code. Run tries it on one size, and Grade goes through "
                                 "the whole checklist."}};
    }
    show(report, {}, {}, steps);
}

void KernelVerdict::showSelection() {
    const auto row = parts_.bench.selectedRow();
    if (!row) {
        return showReadiness();
    }
    const ResultsModel& results = parts_.page.workspace().results;
    const std::size_t run = results.runOf(*row);
    const Result& result = results.rows()[*row];
    const KernelText* text = parts_.history.textOf(run);
    Report report = parts_.bench.reportOfRow(*row);
    report.subject = results.runs()[run].name.toStdString() + ": " + report.subject;
    QList<QAction*> steps = stepsAfter(*row);
    if (const QStringList zeros = parts_.editor.zeroInputs();
        result.status == Status::Passed && !zeros.empty()) {
        report.notes.insert(report.notes.begin(),
                            {"A weak check",
                             zeros.join(", ").toStdString() +
                                 " holds only zeros, so a kernel that reads the wrong elements passes too. "
                                 "Give it a type and data in the job form.",
                             Tone::Caution});
        steps = {showJob_, steps.front()};
    }
    if (text != nullptr) {
        show(report, diagnosticsOf(result), *text, steps);
    } else {
        show(report, diagnosticsOf(result), {}, steps);
    }
}

QList<QAction*> KernelVerdict::stepsAfter(std::size_t row) const {
    const Workspace& workspace = parts_.page.workspace();
    const Result& result = workspace.results.rows()[row];
    const KernelText* text = parts_.history.textOf(workspace.results.runOf(row));
    const bool isExercise = !exerciseNamedIn(parts_.kernel.source().text.toStdString()).empty();
    QAction* explain = workspace.commands[Command::Explain];
    if (result.status == Status::BuildFailed) {
        const bool mayHaveNewArguments = parts_.editor.usesForm() && result.causeInFile;
        return mayHaveNewArguments ? QList{readKernels_, showJob_}
                                   : QList{workspace.commands[Command::RunKernel]};
    }
    if (!isMeasured(result.status)) {
        QAction* likeliest =
            workspace.commands[isFailure(result.status) ? Command::Check : Command::RunKernel];
        return result.isFromJobFile ? QList{likeliest, showJob_} : QList{likeliest};
    }
    if (isExercise) {
        return {workspace.commands[Command::Grade], explain};
    }
    if (text != nullptr && text->source != parts_.history.original() && !parts_.bench.runs.changeOf(row)) {
        return {runOriginal_, explain};
    }
    if (const auto change = parts_.bench.runs.changeOf(row);
        result.status == Status::Passed && change &&
        (!change->isPaired || change->kind == ChangeKind::TooNoisy) && comparison_.canCompare(row)) {
        return {comparison_.action, explain};
    }
    if (result.status != Status::Unchecked) {
        return {explain, workspace.commands[Command::Tune]};
    }
    if (const auto job = parts_.kernel.parsedJob(); job && job->hasCheck()) {
        return {showJob_, explain}; // It has a check, which needs mending.
    }
    return {parts_.editor.canCheckAgainst(parts_.history.original()) ? checkAgainstOriginal_
                                                                     : chooseReference_,
            explain};
}

} // namespace kernelscope
