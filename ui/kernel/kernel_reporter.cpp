#include "kernel/kernel_reporter.hpp"

#include "answers/comparison_report.hpp"
#include "answers/lines_report.hpp"
#include "widgets/buttons.hpp"

namespace kernelscope {

KernelReporter::KernelReporter(KernelPageParts parts, const EditComparison& comparison,
                               const KernelLines& lines, QAction* runOriginal)
    : parts_(parts), comparison_(comparison), lines_(lines), runOriginal_(runOriginal),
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
    connect(&parts.setup, &SetupPanel::changed, this, &KernelReporter::followSetup);
    connect(&parts.bench, &Workbench::selected, this, &KernelReporter::showSelection);
    connect(&parts.editor, &EditorPanel::kernelsFound, this, &KernelReporter::showSelection);
    connect(&lines, &KernelLines::costed, this, [this] {
        if (showsSelection_) {
            showSelection();
        }
    });
    // described() says how the listing of the source's kernels is going.
    connect(&parts.editor, &EditorPanel::described, this,
            [this](const Report& report, const std::vector<Diagnostic>& notes) {
                // A failure is tied to the current text, so that an edit marks it as outdated.
                if (report.tone == Tone::Bad) {
                    show(report, notes, parts_.editor.text(),
                         {parts_.page.action(Command::RunKernel), showJob_});
                } else {
                    show(report, notes);
                }
            });
}

void KernelReporter::show(const Report& report, const std::vector<Diagnostic>& notes,
                          std::optional<KernelText> text, const QList<QAction*>& steps) {
    reportedText_ = std::move(text);
    showsSelection_ = false;
    view->showReport(report, steps);
    isOutdated_ = false;
    markIfOutdated();
    if (isOutdated_) {
        parts_.editor.showNotes({}); // The lines may have moved, so a note could point at the wrong one.
    } else {
        parts_.editor.showNotes(notes);
    }
}

bool KernelReporter::hasTextChanged() const {
    if (!reportedText_) {
        return false;
    }
    const KernelDocument& kernel = parts_.kernel;
    if (reportedText_->source != kernel.source().text ||
        reportedText_->includesState != kernel.includesState()) {
        return true;
    }
    // Saving the form's job as a file rewrites the paths in its text, but it is still the same job. `form` is
    // empty unless the reported job came from the form, and after saving the editor no longer uses the form.
    const bool wasOnlySaved =
        !reportedText_->form.empty() && !parts_.editor.usesForm() && !kernel.job().isModified();
    return reportedText_->job != kernel.job().text && !wasOnlySaved;
}

void KernelReporter::markIfOutdated() {
    const bool isOutdated = hasTextChanged();
    if (isOutdated == isOutdated_) {
        return;
    }
    isOutdated_ = isOutdated;
    view->setOutdated(isOutdated ? "The text has changed since. Ctrl+Enter runs it." : "");
    parts_.editor.setNotesOutdated(isOutdated);
}

void KernelReporter::followSetup() {
    // A source whose kernels are not listed yet has no job. That is not an error, since Run drafts the job.
    std::optional<Diagnostic> error;
    if (parts_.kernel.isOpen() && !parts_.editor.lacksKernels() &&
        !parts_.page.workspace().devices.isListing()) {
        error = parts_.setup.startError();
    }
    if (error == setupError_) {
        markIfOutdated();
        return;
    }
    setupError_ = error;
    if (setupError_) {
        showReadiness();
    } else if (!parts_.bench.runner.isRunning()) {
        showSelection();
    }
}

void KernelReporter::showReadiness() {
    if (setupError_) {
        show(Report::saying(Tone::Bad, "It cannot run yet", setupError_->describe()), {*setupError_});
        return;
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
    } else if (parts_.kernel.isExercise()) {
        report = Report::saying({}, "Ready to grade",
                                "Write the kernel, and press Grade as often as you like. It goes through the "
                                "checklist, and stops at the first fault.");
        steps = {parts_.page.action(Command::Grade)};
    }
    show(report, /*notes=*/{}, /*text=*/{}, steps);
}

void KernelReporter::showSelection() {
    const auto row = parts_.bench.selectedRow();
    if (!row) {
        showReadiness();
        return;
    }
    const ResultsModel& results = parts_.page.workspace().results;
    const std::size_t run = results.runOf(*row);
    const Result& result = results.rows()[*row];
    const KernelText* text = parts_.history.textOf(run);
    Report report = parts_.bench.reportOfRow(*row);
    report.subject = results.runs()[run].name.toStdString() + ": " + report.subject;
    const ShownRuns& runs = parts_.bench.runs;
    if (const auto change = runs.changeOf(*row)) {
        leadWithChange(report, *change, runs.titleOf(runs.baseline().value_or(0)).toStdString());
    }
    // A search's own conclusion matters more than a line.
    if (const LineCosts* costs = lines_.costsOf(*row); costs != nullptr && !result.isOfSearch()) {
        addLeadingFinding(report, *costs, parts_.kernel.source().name().toStdString());
    }
    QList<QAction*> steps = stepsAfter(*row);
    if (comparison_.deviceOf(*row) && (isMeasured(result.status) || result.status == Status::Mismatch)) {
        steps.append(parts_.page.action(Command::ViewOutput));
    }
    // Warn if the form fills an input with zeros, and make the job's button the first of the next steps.
    const QStringList zeros = parts_.editor.zeroInputs();
    if (result.status == Status::Passed && !zeros.empty()) {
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
        show(report, diagnosticsOf(result), /*text=*/{}, steps);
    }
    showsSelection_ = true;
}

QList<QAction*> KernelReporter::stepsAfterUnmeasured(const Result& result) const {
    QAction* runAgain = parts_.page.action(Command::RunKernel);
    if (result.status == Status::BuildFailed) {
        // `causeInFile` is set if the job does not fit the kernel, and not for a compiler's error. An edit
        // may then have changed the kernel's arguments, so offer to read them into the form again.
        const bool mayHaveNewArguments = parts_.editor.usesForm() && result.causeInFile;
        if (mayHaveNewArguments) {
            return {readKernels_, showJob_};
        }
        return {runAgain};
    }
    QList<QAction*> steps;
    // Unsupported and Cancelled are not failures. Check looks for races and other faults in a simulator.
    if (isFailure(result.status)) {
        steps.append(parts_.page.action(Command::Check));
    } else {
        steps.append(runAgain);
    }
    if (result.isFromJobFile) {
        steps.append(showJob_);
    }
    return steps;
}

QList<QAction*> KernelReporter::stepsAfter(std::size_t row) const {
    const Workspace& workspace = parts_.page.workspace();
    const Result& result = workspace.results.rows()[row];
    if (!isMeasured(result.status)) {
        return stepsAfterUnmeasured(result);
    }
    QAction* explain = workspace.commands[Command::Explain];
    if (result.tuning == TuningRole::Winner) {
        return {workspace.commands[Command::UseWinner], explain};
    }
    const KernelText* text = parts_.history.textOf(workspace.results.runOf(row));
    const bool isAnEdit = text != nullptr && text->source != parts_.history.original();
    // The change against the same row of the baseline run. Empty if that run has no such row.
    const auto change = parts_.bench.runs.changeOf(row);
    // The edit has no baseline to be compared with, so offer to run the original.
    if (isAnEdit && !change) {
        return {runOriginal_, explain};
    }
    // The change is uncertain if it comes from separate runs, or if it was too noisy to judge. Offer to time
    // the two in turns.
    const bool isChangeUncertain = change && (!change->isPaired || change->kind == ChangeKind::TooNoisy);
    if (result.status == Status::Passed && isChangeUncertain && comparison_.canCompare(row)) {
        return {comparison_.action, explain};
    }
    // The output has been validated, so what remains is to understand the speed and to improve it.
    if (result.status != Status::Unchecked) {
        return {explain, workspace.commands[Command::Tune]};
    }
    // Nothing validated the output. If the job does name a reference or an expected file, then the job needs
    // fixing, so offer to show it. Otherwise offer to add a reference.
    if (const auto job = parts_.kernel.parsedJob(); job && job->validatesOutput()) {
        return {showJob_, explain};
    }
    if (parts_.editor.canCheckAgainst(parts_.history.original())) {
        return {checkAgainstOriginal_, explain};
    }
    return {chooseReference_, explain};
}

} // namespace kernelscope
