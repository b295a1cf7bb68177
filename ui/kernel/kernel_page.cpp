#include "kernel/kernel_page.hpp"

#include "analysis/device_names.hpp"
#include "analysis/representative_rows.hpp"
#include "answers/check_report.hpp"
#include "answers/result_report.hpp"
#include "base/language.hpp"
#include "formats/files.hpp"
#include "kernel/diff_dialog.hpp"
#include "kernel/kernel_menus.hpp"
#include "models/own_answers.hpp"
#include "models/saved_job.hpp"
#include "plan/kernel_source.hpp"
#include "results/html_report.hpp"
#include "results/row_commands.hpp"
#include "runs/sweep_builder.hpp"
#include "teaching/exercise_dialog.hpp"
#include "widgets/buttons.hpp"
#include "widgets/empty_state.hpp"

namespace kernelscope {
namespace {

RunOptions withoutTexts(RunOptions options) {
    options.sourceText.reset();
    options.jobText.reset();
    return options;
}

} // namespace

KernelPage::KernelPage(Workspace& workspace)
    : Page(workspace, "kernel", "Kernel", "code"), setup_(new SetupPanel(workspace, &kernel_)),
      editor_(new EditorPanel(*this, kernel_, setup_)),
      bench_(*this, *setup_, ShownRuns::Scope::Edits,
             emptyState("bar_chart", "Nothing to plot yet", "Run draws each edit here, beside the original.",
                        {})),
      reporter_({*this, kernel_, *setup_, *editor_, bench_, history_}, comparison_, lines_,
                localAction(*this, "runOriginal", "compare_arrows", "Compare with the original",
                            [this] { runOriginal(); })),
      exercise_(new ExercisePanel(*this, kernel_, [this] { return editor_->save(); })),
      bar_(new KernelBar(*this, kernel_, setup_->workload().takeSizes())),
      steps_(new StepsPanel(workspace, &kernel_)) {
    arrange();
    addTabs();
    offerCommands();
    connectRuns();
    connectExercise();
    updateVisibleWidgets();

    connect(&kernel_, &KernelDocument::replaced, this, &KernelPage::kernelReplaced);
    connect(&kernel_, &KernelDocument::changed, this, [this] {
        const std::optional<JobFile> job = kernel_.parsedJob();
        isCaptured_ = job && job->origin;
        bar_->arrangeFor(editor_->usesForm(), isCaptured_);
        if (kernel_.isExercise() == gradeDetails_->isHidden()) {
            updateVisibleWidgets();
        }
    });
    connect(&workspace, &Workspace::programReported, this,
            [this](const Report& report) { reporter_.show(report, {}, textUnderWay_); });
    connect(editor_, &EditorPanel::savedAs, this, [this](const KernelDocument::JobMover& mover) {
        history_.moveTo(kernel_.source().path, mover);
        reporter_.showSelection();
    });
    connect(editor_, &EditorPanel::runWanted, this, [this] {
        if (isVisible()) {
            action(Command::RunKernel)->trigger();
        }
    });
}

// With a kernel open, a toolbar lies above the exercise's panel, the editor over the list of runs, and the
// report over the plots. In a Splitter, a part's number is its default size in pixels, and 0 takes the
// remaining room.
void KernelPage::arrange() {
    views_->addWidget(emptyState(
        "code", "No kernel is open",
        "Start a new one, open an OpenCL source or a job file, or drop one here. You can then edit "
        "it, and see what each edit gains.",
        {action(Command::NewKernel), action(Command::OpenKernel),
         makeCopyMenu(workspace(), this)->menuAction(), makeExamplesMenu(workspace(), this)->menuAction()}));
    auto* edits = new Splitter("kernelEdits", Qt::Vertical, {{editor_, 0}, {bench_.runList, 125}});
    results_ = new Splitter("kernelResults", Qt::Vertical,
                            {{reporter_.view, 305}, {widgetOf(columnOf({bench_.plots, gradeDetails_})), 0}});
    columns_ = new Splitter("kernel", Qt::Horizontal, {{edits, 0}, {results_, 460}});
    views_->addWidget(widgetOf(columnOf({bar_, {rowOf({exercise_, {columns_, 1}}), 1}})));
    setLayout(columnOf({views_}));
    setFocusProxy(editor_);

    QAction* restore =
        localAction(*this, "restoreEdit", "history", "Restore", [this] { restoreChosenEdit(); });
    restore->setToolTip(
        "Put this edit and its job back. Ctrl+Z in the editor undoes the change of the text.");
    bench_.runList->addButton(restore);
    bench_.runList->addButton(localAction(*this, "diffEdit", action(Command::ShowDiff)->icon().name(), "Diff",
                                          [this] { showDiff(); }));
}

void KernelPage::runInProgram() {
    if (!editor_->save()) {
        return;
    }
    textUnderWay_ = editor_->text();
    const RunOptions options = setup_->options();
    RunOptions job{.timeout = options.timeout,
                   .jobFile = options.jobFile,
                   .assignments = options.assignments,
                   .tolerance = options.tolerance};
    // After a search, the selected row says which parameters and group are meant.
    const Result* row = bench_.selectedResult();
    const auto run = bench_.runList->chosen();
    const KernelText* textOfRun = run ? history_.textOf(*run) : nullptr;
    if (row != nullptr && textOfRun != nullptr && *textOfRun == textUnderWay_) {
        const RunOptions ofRow = optionsOf(*row);
        job.assignments = ofRow.assignments;
        job.groups = ofRow.groups;
    }
    // Validating the edit runs the job's Python. Finding those files reads all the data, so it is done only
    // if needed.
    const JobFile file = readJobFile({job.jobFile}, {});
    if ((file.hasPythonReference() || file.verify.isGiven()) &&
        !bench_.runner.mayRunPythonOf(buildSweep(job))) {
        return;
    }
    emit workspace().programWanted(job);
}

void KernelPage::restoreChosenEdit() {
    const auto chosenRun = bench_.runList->chosen();
    if (!chosenRun) {
        return;
    }
    if (const KernelText* text = history_.textOf(*chosenRun)) {
        workspace().commands.guarded([&] { editor_->restore(*text); });
    }
}

const Result* KernelPage::selectedWinner() const {
    const auto selected = bench_.selectedRow();
    if (!selected) {
        return nullptr;
    }
    const ResultsModel& results = workspace().results;
    const Result& row = results.rows()[*selected];
    for (const std::size_t index : results.runs()[results.runOf(*selected)].rows) {
        const Result& other = results.rows()[index];
        const bool isOfSameSearch = deviceKeyOf(other) == deviceKeyOf(row) && other.type == row.type &&
                                    other.size == row.size && other.sizes == row.sizes;
        if (other.tuning == TuningRole::Winner && isOfSameSearch) {
            return &other;
        }
    }
    return nullptr;
}

void KernelPage::useWinner(const Result& winner) {
    forgetWinner();
    UsedWinner used{
        .assignments = kernel_.assignments(), .group = kernel_.group(), .fields = setup_->fields()};
    if (winner.isFromJobFile) {
        // The winner's values replace any that Set gave for the same parameters. Its sizes stay.
        std::vector<std::string> assignments = kernel_.assignments();
        for (const Parameter& parameter : winner.parameters) {
            std::erase_if(assignments, [&](const std::string& each) {
                return split(each, '=').front() == parameter.name;
            });
            assignments.push_back(formatParameters({parameter}));
        }
        kernel_.setAssignments(assignments);
        kernel_.setGroup(optionsOf(winner).groups);
        bar_->showOverrides();
    } else {
        setup_->loadDispatchOf(winner);
    }
    used.optionsAfter = withoutTexts(setup_->options());
    usedWinner_ = std::move(used);
    run();
}

void KernelPage::forgetWinner() {
    const std::optional<UsedWinner> used = std::exchange(usedWinner_, std::nullopt);
    if (used && used->optionsAfter == withoutTexts(setup_->options())) {
        kernel_.setAssignments(used->assignments);
        kernel_.setGroup(used->group);
        setup_->load(used->fields);
        bar_->showOverrides();
    }
}

void KernelPage::showDiff() {
    std::vector<DiffDialog::Version> versions;
    std::map<std::optional<std::size_t>, int> positions; // by run
    for (std::size_t run = 0; run < workspace().results.runs().size(); ++run) {
        if (const KernelText* text = history_.textOf(run); text != nullptr && bench_.runs.lists(run)) {
            positions[run] = static_cast<int>(versions.size());
            versions.push_back({bench_.runs.titleOf(run), *text});
        }
    }
    if (versions.empty()) {
        versions.push_back({"Original", {.source = history_.original(), .job = kernel_.job().savedText}});
    }
    const int editor = static_cast<int>(versions.size());
    versions.push_back({"The editor's text", editor_->text()});
    const auto baseline = bench_.runs.baseline();
    const auto chosen = bench_.runList->chosen();
    const int from = positions.contains(baseline) ? positions[baseline] : 0;
    const int to = positions.contains(chosen) && chosen != baseline ? positions[chosen] : editor;
    (new DiffDialog(std::move(versions), from, to, this))->show();
}

// Adds this page's own tabs beside the plots. Lines, Rows and Output appear only once they have something to
// show, and a dot in the title of Rows says that its filter hides some rows.
void KernelPage::addTabs() {
    constexpr int mostOutputLines = 5000;
    output_->setMaximumBlockCount(mostOutputLines);

    PlotPanel& plots = *bench_.plots;
    plots.addPage(lines_.panel, "Lines",
                  "What the lines cost on a model GPU. Click a line to see one of its requests.");
    plots.setPageVisible(lines_.panel, false);
    plots.addPage(steps_, "Steps", "The kernel on a few values, barrier by barrier.");
    plots.addPage(bench_.table, "Rows", "Every result, with a filter.");
    plots.addPage(output_, "Output", "What the kernel printed with printf in its first launch.");
    connect(&bench_.runs, &ShownRuns::changed, this, [this, &plots] {
        plots.setPageVisible(bench_.table, bench_.runs.unfilteredCount() > 0);
        const bool isFiltered = bench_.runs.unfilteredCount() > bench_.runs.shown().indices().size();
        plots.setPageTitle(bench_.table, isFiltered ? "Rows ●" : "Rows");
    });
    connect(output_, &QPlainTextEdit::textChanged, this,
            [this, &plots] { plots.setPageVisible(output_, !output_->document()->isEmpty()); });
    plots.setPageVisible(output_, false);
    connect(&bench_.runner, &RunController::printed, this, [this](const QString& text) {
        output_->moveCursor(QTextCursor::End);
        output_->insertPlainText(text);
    });
}

// Each offer() gives a command, what it does on this page, and when it is enabled.
void KernelPage::offerCommands() {
    const auto isOpen = [this] { return kernel_.isOpen(); };
    const auto canRun = [this] {
        // lacksKernels() means that the compiler has yet to name the source's kernels for the job form. Run
        // stays enabled then, since it lists them first. It also stays enabled during this page's own run,
        // since it waits for that to end.
        const bool isSetUp = !setup_->startError() || editor_->lacksKernels();
        const bool areDevicesInOtherUse = workspace().isMeasuring() && !bench_.runner.isRunning();
        return isSetUp && !areDevicesInOtherUse;
    };
    offer(Command::Run, [this] { run(); }, canRun);
    offer(Command::RunKernel, [this] { run(); }, canRun);
    offer(
        Command::Tune,
        [this] {
            forgetWinner(); // With its settings, the search would have only one candidate.
            textUnderWay_ = editor_->text();
            comparison_.expectRun(setup_->options());
            bench_.tune({history_.nameFor(textUnderWay_.source, /*isTuning=*/true), openedName_},
                        bar_->budget());
        },
        [this] { return bench_.canStart() && !kernel_.isExercise(); });
    offer(
        Command::RunInProgram, [this] { runInProgram(); },
        [this] { return isCaptured_ && !workspace().isMeasuring(); });
    offer(
        Command::MakeExercise, [this] { makeExercise(); },
        [this] {
            return !kernel_.job().text.isEmpty() && !kernel_.isExercise() && !workspace().isMeasuring();
        });
    offer(Command::NewKernel, [this] { openNew(); });
    offer(Command::SaveKernel, [this] { editor_->save(); }, isOpen);
    offer(
        Command::SaveKernelAs, [this] { editor_->saveAs(); },
        [this] { return !kernel_.source().path.isEmpty(); });
    offer(Command::ShowDiff, [this] { showDiff(); }, isOpen);
    offerForRow(
        *this, Command::UseWinner, [this] { return selectedWinner(); }, [](const Result&) { return true; },
        [this](const Result& winner) { useWinner(winner); });
    offer(
        Command::CloseKernel,
        [this] {
            if (editor_->mayClose()) {
                kernel_.close();
            }
        },
        isOpen);
    offer(
        Command::Filter,
        [this] {
            bench_.plots->showPage(bench_.table);
            bench_.table->focusFilter();
        },
        [this] { return bench_.runs.unfilteredCount() > 0; });
    // Copies the selected row's dispatch into the setup's fields. The lambdas give the row, whether the
    // command applies to it, and what the command does.
    offerForRow(
        *this, Command::LoadDispatch, [this] { return bench_.selectedResult(); },
        [](const Result& row) { return hasDispatch(row) && !row.isFromJobFile; },
        [this](const Result& row) {
            setup_->loadDispatchOf(row);
            editor_->showSetup();
        });
}

// Passes the news of runs, checks and grading to the history and the result panel. A report goes there with
// `textUnderWay_`, so that the panel can mark it as outdated after an edit.
void KernelPage::connectRuns() {
    connect(&bench_.runner, &RunController::started, this,
            [this](std::size_t run) { history_.add(run, textUnderWay_); });
    connect(&bench_, &Workbench::runEnded, this, &KernelPage::runEnded);
    connect(&bench_, &Workbench::described, this, [this](const Report& report) { reporter_.show(report); });
    connect(&bench_, &Workbench::refused, this, [this](const Report& report, const Diagnostic& error) {
        reporter_.show(report, {error}, textUnderWay_);
    });
    connect(&bench_.runner, &RunController::checked, this, [this](const CheckReport& check) {
        reporter_.show(reportOf(check), check.notes(), textUnderWay_);
    });
    // When the runner finishes, start the pending run, or else compare the edit with its baseline. The first
    // slot is queued, so it runs later, and the second still sees that a run is pending.
    connect(&bench_.runner, &RunController::finished, this, &KernelPage::runIfPending, Qt::QueuedConnection);
    connect(&bench_.runner, &RunController::finished, this, [this] {
        if (!isRunPending_) {
            comparison_.compareIfQuick();
        }
    });
    connect(editor_, &EditorPanel::listingEnded, this, &KernelPage::runIfPending);
    connect(&workspace().results, &ResultsModel::cleared, this, [this] {
        history_.forgetRuns();
        output_->clear();
    });
}

void KernelPage::connectExercise() {
    connect(exercise_, &ExercisePanel::gradingStarted, this, [this] {
        textUnderWay_ = editor_->text();
        reporter_.show(Report::saying(Tone::Neutral, "Grading…"));
    });
    connect(exercise_, &ExercisePanel::graded, this, [this](const Grade& grade) {
        const std::string ownFile = kernel_.source().name().toStdString();
        // The costs of a wrong answer would only distract from its fault.
        const bool showsHeat =
            grade.costs && grade.hasPassed() && textUnderWay_.source == kernel_.source().text;
        editor_->sourceEditor().heat().show(showsHeat ? heatOf(*grade.costs, ownFile, /*isAnswer=*/true)
                                                      : std::map<std::uint64_t, LineHeat>());
        reporter_.show(reportOf(grade), grade.notes, textUnderWay_);
        gradeDetails_->showGrade(grade, ownFile);
        workspace().lastRun = {};
        workspace().lastRun.add(grade.hasPassed() ? Status::Passed : Status::Mismatch);
    });
    connect(exercise_, &ExercisePanel::reported, this,
            [this](const Report& report) { reporter_.show(report); });
    connect(exercise_, &ExercisePanel::answerWanted, this, [this](const QString& path) {
        if (editor_->mayClose()) {
            KernelDocument::File answer = KernelDocument::read(path);
            kernel_.openAnswer(KernelDocument::read(kernel_.job().path), std::move(answer));
        }
    });
    connect(&editor_->sourceEditor(), &CodeEditor::lineClicked, this, [this](std::uint64_t line) {
        gradeDetails_->chooseLine({kernel_.source().name().toStdString(), line});
    });
}

void KernelPage::makeExercise() {
    const KernelDocument::File& source = kernel_.source();
    auto* dialog =
        new ExerciseDialog({.job = {kernel_.job().path.toStdString(), kernel_.job().text.toStdString()},
                            .source = {source.path.toStdString(), source.text.toStdString()},
                            .assignments = kernel_.assignments()},
                           this);
    connect(dialog, &ExerciseDialog::written, this, [this](const QString& path) {
        // The editor's source is safe in the solution's file, but the exercise does not keep all of a job.
        if (kernel_.job().isOnDisk && kernel_.job().isModified() && !editor_->mayClose()) {
            return;
        }
        // Grading the solution shows at once whether it is right at all the sizes.
        workspace().commands.guarded([&] {
            const Exercise exercise = readExercise({path.toStdString()});
            kernel_.openAnswer(KernelDocument::read(path), KernelDocument::read(qt(exercise.solutionPath())));
            workspace().recentFiles.add(path);
            exercise_->grade();
        });
    });
    dialog->open();
}

void KernelPage::updateVisibleWidgets() {
    const bool isExercise = kernel_.isExercise();
    bench_.plots->setVisible(!isExercise);
    gradeDetails_->setVisible(isExercise);
    const bool showsExercise = isExercise && !isPresenting_;
    constexpr int emptyView = 0;
    constexpr int editorView = 1;
    views_->setCurrentIndex(kernel_.isOpen() ? editorView : emptyView);
    bar_->setVisible(!isPresenting_);
    exercise_->setVisible(showsExercise);
    reporter_.view->setBrief(isPresenting_);
    // Only a copy of a built-in variant can be stepped through.
    bench_.plots->setPageVisible(steps_, !kernel_.variant().empty());
    bench_.runList->setVisible(!isExercise && !isPresenting_);
    results_->setDefaultSize(/*part=*/0, isExercise ? 205 : 305);
    constexpr int resultsColumn = 1;
    columns_->setDefaultSize(resultsColumn, showsExercise ? 430 : 460);
}

void KernelPage::kernelReplaced() {
    cancel();
    usedWinner_.reset();
    bench_.runner.setReusesWorker(kernel_.isOpen());
    history_.start(kernel_.source().savedText);
    openedName_ = workspace().results.unusedKernelName(kernel_.source().name());
    bench_.runs.forgetRuns();
    lines_.forget();
    gradeDetails_->showGrade({}, "");
    bench_.table->clearFilter();
    output_->clear();

    // If the job is edited in the form, the setup's sizes move there. Left in the setup, they would override
    // whatever the user types into the form.
    RunOptions fields = setup_->fields();
    editor_->start(qt(fields.sizes));
    if (editor_->usesForm()) {
        fields.sizes.clear();
        setup_->workload().load(fields);
    }
    updateVisibleWidgets();
    reporter_.showSelection();
    editor_->setFocus();
}

void KernelPage::open(const QString& path, const RunOptions& options) {
    if (editor_->mayClose()) {
        KernelDocument::File file = KernelDocument::read(path); // A failure must leave the setup as it is.
        const QString savedJob =
            hasSourceEnding(path.toStdString()) ? jobSavedFor(path, RecentFiles::paths()) : "";
        const auto exercise = builtInExerciseOf(file.text.toStdString());
        if (exercise && savedJob.isEmpty() && hasSourceEnding(path.toStdString())) {
            kernel_.openAnswer(KernelDocument::read(qt(exercise->path)), std::move(file));
            workspace().recentFiles.add(path);
            return;
        }
        if (!savedJob.isEmpty() && variantNamedIn(file.text.toStdString()).empty()) {
            file = KernelDocument::read(savedJob);
            emit workspace().statusChanged("Opened it with its job, " + savedJob);
        }
        RunOptions fields = options;
        fields.assignments.clear(); // The document holds the assignments, not the setup.
        setup_->load(fields);
        kernel_.open(std::move(file), options.assignments);
        workspace().recentFiles.add(path);
    }
}

void KernelPage::openNew() {
    if (editor_->mayClose()) {
        setup_->load({});
        kernel_.openNew();
        editor_->prefer("scale", "scale_reference");
        run();
    }
}

void KernelPage::openCopy(const std::string& caseAndVariant, const RunOptions& options) {
    if (!editor_->mayClose()) {
        return;
    }
    setup_->load(options);
    kernel_.openCopy(caseAndVariant);
    if (bench_.canStart()) {
        RunOptions builtIn = setup_->options();
        // Without a source, the options name the built-in variant itself, and not the editor's copy.
        builtIn.source.clear();
        builtIn.sourceText.reset();
        start(builtIn, editor_->text());
    }
}

void KernelPage::openSourceOf(const Result& row, const RunOptions& options) {
    const std::string variant = row.caseName + ':' + row.variant;
    // A row that names no source is of a built-in variant.
    if (row.source.empty()) {
        openCopy(variant, options);
        return;
    }
    // If the row came from the open kernel, restore its source as an edit that can be undone.
    const bool isOfOpenJob = row.isFromJobFile && kernel_.job().name() == qt(row.caseName);
    const bool isOfOpenCopy = !row.isFromJobFile && kernel_.variant() == variant;
    if (isOfOpenJob || isOfOpenCopy) {
        kernel_.setSourceText(qt(row.build->userSource));
        return;
    }
    if (row.isFromJobFile) {
        throw InputError("open {} first; its source is then replaced by this row's", row.caseName);
    }
    if (editor_->mayClose()) {
        setup_->load(options);
        kernel_.openCopy(variant, row.build->userSource);
    }
}

void KernelPage::openExercise(const Exercise& exercise, QString answer) {
    if (!editor_->mayClose()) {
        return;
    }
    if (answer.isEmpty() && exercise.isBuiltIn()) {
        answer = ownAnswerPathOf(exercise);
        if (!QFile::exists(answer)) {
            writeFiles({{answer.toStdString(), exercise.starter}});
        }
    } else if (answer.isEmpty()) {
        answer = qt(exercise.starterPath());
    }
    KernelDocument::File file = KernelDocument::read(answer);
    KernelDocument::File job = KernelDocument::read(qt(editionFor(exercise, file.text.toStdString()).path));
    setup_->load({});
    kernel_.openAnswer(std::move(job), std::move(file));
}

void KernelPage::run() {
    if (kernel_.isExercise()) {
        if (!exercise_->isGrading()) {
            workspace().commands.guarded([this] { exercise_->grade(); });
        }
        return;
    }
    isRunPending_ = bench_.runner.isRunning() || editor_->isBusy();
    if (isRunPending_) {
        // The user's new run matters more than a comparison that may be under way.
        bench_.runner.cutComparisonShort();
        return;
    }
    if (editor_->lacksKernels()) {
        editor_->listKernels();
        isRunPending_ = true;
        // If the listing could not start, listingEnded() will never be emitted, so go on now.
        if (!editor_->isBusy()) {
            runIfPending();
        }
    } else if (const auto& error = setup_->startError()) {
        textUnderWay_ = editor_->text();
        bench_.refuse(*error);
        emit workspace().statusChanged("Nothing was run");
    } else {
        start(setup_->options(), editor_->text());
    }
}

void KernelPage::check() {
    textUnderWay_ = editor_->text();
    bench_.check();
}

void KernelPage::runIfPending() {
    if (!isRunPending_) {
        return;
    }
    isRunPending_ = false;
    if (editor_->lacksKernels()) {
        emit workspace().runFailed(
            Diagnostic{"no kernel of " + kernel_.source().name().toStdString() + " could be compiled"});
    } else {
        run();
    }
}

void KernelPage::start(const RunOptions& options, const KernelText& text) {
    textUnderWay_ = text;
    comparison_.expectRun(options);
    bench_.start({history_.nameFor(text.source, /*isTuning=*/false), openedName_}, options);
}

// The original's source runs with the current job and setup, so that the two can be compared.
void KernelPage::runOriginal() {
    if (bench_.canStart()) {
        RunOptions options = setup_->options();
        KernelText text = editor_->text();
        text.source = history_.original();
        // The job's reference may be a kernel that was appended to the edited source. The original needs it
        // too.
        options.sourceText = editor_->withReference(text.source).toStdString();
        editRunToCompare_ = bench_.runs.current();
        start(options, text);
    }
}

void KernelPage::runEnded(std::size_t run) {
    const std::optional<std::size_t> editRun = editRunToCompare_;
    editRunToCompare_.reset();
    // A run cannot be the baseline if the row that stands for it has no time, or if it has been deleted.
    const auto row = representativeRow(workspace().results.rows(), workspace().results.runs().at(run).rows);
    if (!row || !isMeasured(workspace().results.rows()[*row].status) || !bench_.runs.lists(run)) {
        return;
    }
    // A new run of the original becomes the baseline if it was started for a comparison, or if it cannot be
    // compared with the present baseline.
    const bool replacesBaseline =
        textUnderWay_.source == history_.original() && (editRun || !bench_.runs.changeOf(*row));
    if (!bench_.runs.baseline() || replacesBaseline) {
        bench_.runs.setBaseline(run);
    }
    if (editRun && bench_.runs.lists(*editRun)) {
        // Make the edit the current run again, in place of the original that has just run.
        bench_.runs.follow(*editRun);
    }
}

std::string KernelPage::report() const {
    return formatHtmlReport(bench_.runs.shown(), bench_.plots->choice(), {});
}

bool KernelPage::usesDevices() const {
    return bench_.runner.isRunning() || exercise_->isGrading() || steps_->isBusy();
}

// A user need not wait for the simulation of the lines' costs, but an unattended screenshot must.
bool KernelPage::isBusy() const {
    return usesDevices() || editor_->isBusy() || isRunPending_ ||
           (workspace().isUnattended && lines_.isBusy());
}

void KernelPage::cancel() {
    isRunPending_ = false;
    bench_.runner.cancel();
    exercise_->cancel();
    editRunToCompare_.reset();
}

void KernelPage::setPresenting(bool isPresenting) {
    isPresenting_ = isPresenting;
    updateVisibleWidgets();
}

// A worker that stays alive between runs answers an edit sooner. But it holds memory that another page's run
// may need, so it stays alive only while this page is the current one.
void KernelPage::showEvent(QShowEvent* event) {
    Page::showEvent(event);
    bench_.runner.setReusesWorker(kernel_.isOpen());
}

void KernelPage::hideEvent(QHideEvent* event) {
    Page::hideEvent(event);
    const bool isWindowMinimised = event->spontaneous(); // The page is then still the current one.
    bench_.runner.setReusesWorker(isWindowMinimised && kernel_.isOpen());
}

} // namespace kernelscope
