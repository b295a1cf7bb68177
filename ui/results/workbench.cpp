#include "results/workbench.hpp"

#include "analysis/representative_rows.hpp"
#include "answers/check_report.hpp"
#include "answers/comparison_report.hpp"
#include "answers/device_report.hpp"
#include "answers/result_report.hpp"
#include "answers/tuning_report.hpp"
#include "results/row_commands.hpp"
#include "search/winner_export.hpp"
#include "style/dialogs.hpp"
#include "style/words.hpp"

#include <QApplication>
#include <QClipboard>

namespace kernelscope {

namespace {

RunList* makeRunList(ShownRuns& runs, QAction* undoDeletion) {
    if (runs.areEdits()) {
        return new RunList(runs, "History", "Each edit that you run is listed here, and can be restored.",
                           undoDeletion);
    }
    return new RunList(runs, "Runs",
                       "Each run and each opened file is listed here. Tick several to see them together.",
                       undoDeletion);
}

} // namespace

Workbench::Workbench(Page& page, SetupPanel& setup, ShownRuns::Scope scope, QWidget* emptyPlot)
    : runner(page.workspace().results), runs(page.workspace().results, scope),
      plots(new PlotPanel(runs, emptyPlot, page.workspace().commands)), table(new ResultsTable(runs)),
      runList(makeRunList(runs, page.action(Command::UndoDeletion))), page_(page),
      workspace_(page.workspace()), setup_(setup) {
    plots->addPage(picture_, "Dispatch", "The launch, as groups, waves and lanes.");
    table->addActions(workspace_.commands.actionsOf(
        {Command::CopyRows, Command::Explain, Command::EditSource, Command::LoadDispatch,
         Command::SaveDispatch, Command::Keep, Command::ExportTrace, Command::ExportT4}));
    table->setContextMenuPolicy(Qt::ActionsContextMenu);
    connectRunner();
    offerCommands();
    offerWinnerCommands();

    // Queued, since a plot must not redraw within its own mouse event.
    connect(plots, &PlotPanel::resultClicked, this, &Workbench::select, Qt::QueuedConnection);
    connect(plots, &PlotPanel::wholeChosen, this, &Workbench::selectDefault);
    connect(table, &ResultsTable::resultClicked, this, &Workbench::select);
    connect(runList, &RunList::runClicked, this, &Workbench::showRun);
    connect(&runs, &ShownRuns::changed, this, &Workbench::updateSelectionForRuns);
    connect(&workspace_.results, &ResultsModel::cleared, this, [this] {
        outcomes_.clear();
        comparisons_.clear();
    });
    connect(&setup, &SetupPanel::changed, this, [this] {
        showLaunch(/*prefersRow=*/false);
        workspace_.commands.update();
    });
}

void Workbench::connectRunner() {
    // The user is asked before a job file's Python code runs. In an unattended window nobody could answer,
    // and the user has named the job on the command line, so the code may run.
    runner.setPythonQuestion(
        [this](const QString& path) { return workspace_.isUnattended || askToRunPython(page_, path); });
    connect(&runner, &RunController::started, this, [this](std::size_t run) {
        lastRun_ = run;
        warnings_.clear();
        runs.follow(run);
    });
    connect(&runner, &RunController::ended, this, [this](std::size_t run) {
        workspace_.lastRun = runner.tally();
        emit runEnded(run);
        showRun(runs.current().value_or(run));
    });
    connect(&runner, &RunController::tuned, this, &Workbench::storeSearchOutcomes);
    connect(&runner, &RunController::checked, this,
            [this](const CheckReport& check) { emit described(reportOf(check)); });
    connect(&runner, &RunController::surveyed, this, [this] {
        const std::optional<std::size_t> start = std::exchange(portraitsStart_, std::nullopt);
        const ShownRows::Summaries summaries = workspace_.results.summaries();
        if (!start) {
            return;
        }
        // If it was cancelled, there is nothing new.
        if (summaries.size() <= *start) {
            selectDefault();
        } else if (plots->hasTab(PlotTab::Portrait)) {
            showTab(PlotTab::Portrait);
        } else {
            plots->showAnswer(/*size=*/{}, PlotTab::Roofline);
            emit described(reportOfLimits(std::span(summaries).subspan(*start)));
        }
    });
    connect(&runner, &RunController::failed, this, [this](const Diagnostic& error) {
        portraitsStart_.reset(); // The report of the failure must stay when the survey ends.
        refuse(error);
    });
    // The user called the work off before it had begun.
    connect(&runner, &RunController::abandoned, this, &Workbench::selectDefault);
    connect(&runner, &RunController::measured, &workspace_, &Workspace::measured);
    connect(&runner, &RunController::warned, this,
            [this](const std::string& warning) { warnings_.insert(warning); });
    connect(&runner, &RunController::warned, &workspace_, &Workspace::warned);
    connect(&runner, &RunController::progressed, this, [this](int done, int total, const QString& status) {
        emit workspace_.statusChanged(status, done, total);
    });
    connect(&runner, &RunController::finished, this,
            [this](const QString& status) { emit workspace_.statusChanged(status); });
}

void Workbench::offerCommands() {
    const auto selectedRowOrNull = [this] { return selectedResult(); };
    const auto hasRows = [this] { return !runs.shown().indices().empty(); };
    // Each offer gives a command, what it does on this page, and optionally a test of whether it is enabled.
    offerRowCommands(page_, selectedRowOrNull);
    offerForRow(
        page_, Command::Explain, selectedRowOrNull, [](const Result&) { return true; },
        [this](const Result&) { plots->showTab(PlotTab::Explain); });
    page_.offer(
        Command::Survey,
        [this] {
            portraitsStart_ = workspace_.results.summaries().size();
            emit described(Report::saying(
                Tone::Neutral, "Making the portrait…",
                "It takes about half a minute for each device. Each probe's output is checked."));
            runner.survey(setup_.options(), workspace_.devices.ticked(), SurveyScope::Full);
        },
        [this] { return !workspace_.isMeasuring() && !workspace_.devices.ticked().empty(); });
    page_.offer(
        Command::CopyCommand,
        [this] {
            const QString command = qt(toCommandLine(setup_.options()));
            QApplication::clipboard()->setText(command);
            emit workspace_.statusChanged("Copied: " + command);
        },
        [this] { return !setup_.startError(); });
    page_.offer(Command::CopyRows, [this] { table->copy(); }, hasRows);
    page_.offer(
        Command::SavePlot, [this] { savePlot(); },
        [this, hasRows] { return hasRows() || !runs.shown().summaries().empty(); });
    page_.offer(Command::ResetZoom, [this] {
        for (PlotView* plot : plots->findChildren<PlotView*>()) {
            plot->resetZoom();
        }
    });
    page_.offer(
        Command::UndoDeletion,
        [this] {
            if (const std::size_t run = workspace_.results.undoRemoval(); runs.lists(run)) {
                showRun(run);
            }
        },
        [this] { return workspace_.results.canUndoRemoval(); });
}

void Workbench::offerWinnerCommands() {
    const auto selectedWinner = [this]() -> const Result* {
        const SizeComparison* comparison = selectedComparison();
        if (comparison == nullptr) {
            return nullptr;
        }
        return comparison->bestFor(*selectedResult());
    };
    offerForRow(
        page_, Command::CopyDefines, selectedWinner,
        [](const Result& row) { return !row.parameters.empty(); },
        [this](const Result& winner) {
            const QString options =
                qt(defineOptionsOf(CandidateKey::of(winner), *selectedComparison()->program));
            QApplication::clipboard()->setText(options);
            emit workspace_.statusChanged("Copied: " + options);
        });
    page_.offer(
        Command::ExportHeader,
        [this] {
            // A copy, since the selection may change while the dialog is open.
            const SizeComparison comparison = *selectedComparison();
            if (const QString path = askForSavePath(page_, "Export header", "tuned.h", "C header (*.h)");
                !path.isEmpty()) {
                writeHeader(path.toStdString(), comparison);
                emit workspace_.statusChanged("Saved " + path);
            }
        },
        [this] { return selectedComparison() != nullptr; });
}

const SizeComparison* Workbench::selectedComparison() const {
    if (!row_) {
        return nullptr;
    }
    const auto ofRun = comparisons_.find(workspace_.results.runOf(*row_));
    if (ofRun == comparisons_.end()) {
        return nullptr;
    }
    for (const SizeComparison& comparison : ofRun->second) {
        if (comparison.isOfDeviceOf(*selectedResult())) {
            return &comparison;
        }
    }
    return nullptr;
}

bool Workbench::canStart() const {
    return !setup_.startError() && !workspace_.isMeasuring();
}

// The check runs in a simulator, so it is also allowed when no device is ticked.
bool Workbench::canCheck() const {
    return canStart() || (!workspace_.isMeasuring() && workspace_.devices.ticked().empty());
}

void Workbench::start(const MeasuredRun& run, const RunOptions& options, std::optional<PlotTab> wanted) {
    select(std::nullopt);
    emit described(Report::saying(Tone::Neutral, "Running…", "Each output is checked before it is timed."));
    plots->awaitAnswer(wanted);
    // The output files that the command line named. Only the first run writes them, so they are taken away.
    auto outputs = std::exchange(workspace_.firstOutputs, {});
    runner.run({run, options, workspace_.devices.ticked(), std::move(outputs)});
}

void Workbench::tune(const MeasuredRun& run, const std::string& budget) {
    select(std::nullopt);
    emit described(Report::saying(Tone::Neutral, "Searching…", "The candidates are ranked as they arrive."));
    plots->awaitAnswer(PlotTab::Ranking);
    runner.tune({run, setup_.options(), workspace_.devices.ticked(), /*outputs=*/{}}, budget);
}

void Workbench::check() {
    emit described(Report::saying(Tone::Neutral, "Checking…", "A simulator watches every access to memory."));
    runner.check(setup_.options());
}

void Workbench::refuse(const Diagnostic& error) {
    // inFieldTerms() replaces the command-line flags in the message with the labels of their fields.
    emit refused(Report::saying(Tone::Bad, "That did not work", setup_.inFieldTerms(error).describe()),
                 error);
    emit workspace_.runFailed(error);
}

void Workbench::storeSearchOutcomes(const std::vector<TuningOutcome>& outcomes,
                                    const std::vector<SizeComparison>& comparisons) {
    const std::size_t run = lastRun_.value_or(0);
    outcomes_[run] = outcomes;
    comparisons_[run] = comparisons;
    select(row_); // Selecting it again renews the report, which now includes the outcome.
}

std::optional<std::size_t> Workbench::representativeShownRow() const {
    const std::vector<std::size_t>& shown = runs.shown().indices();
    std::vector<std::size_t> ofCurrent;
    if (const auto current = runs.current()) {
        const auto& rowsOfRun = workspace_.results.runs()[*current].rows;
        for (const std::size_t row : shown) {
            if (std::ranges::binary_search(rowsOfRun, row)) {
                ofCurrent.push_back(row);
            }
        }
    }
    if (ofCurrent.empty()) {
        return representativeRow(workspace_.results.rows(), shown);
    }
    return representativeRow(workspace_.results.rows(), ofCurrent);
}

void Workbench::showRun(std::size_t run) {
    if (runs.current() != run) {
        runs.follow(run);
    }
    select(representativeShownRow());
    const Result* row = selectedResult();
    std::optional<std::uint64_t> size;
    std::optional<PlotTab> wanted;
    if (row != nullptr) {
        size = row->size;
        // After an edit with a wrong output, the plots of the mismatch are the most useful.
        if (runs.areEdits() && row->mismatch && row->mismatch->size > 1) {
            wanted = PlotTab::Explain;
        }
    }
    plots->showAnswer(size, wanted);
    if (showsWhole()) {
        select(std::nullopt);
    }
}

void Workbench::showTab(PlotTab tab) {
    plots->showAnswer(/*size=*/{}, tab);
    selectDefault();
}

// An edit's own result matters most, so there a row is selected on every tab.
bool Workbench::showsWhole() const {
    return !runs.areEdits() &&
           (plots->currentTab() == PlotTab::Devices || plots->currentTab() == PlotTab::Portrait);
}

void Workbench::selectDefault() {
    if (showsWhole()) {
        select(std::nullopt);
    } else {
        select(representativeShownRow());
    }
}

ShownResults Workbench::shownResults() const {
    const ShownRows& shown = runs.shown();
    ShownResults results{
        .rows = shown.indices(), .summaries = shown.summaries(), .portraits = shown.portraits()};
    if (plots->hasTab(PlotTab::Devices)) {
        results.devices = plots->deviceTable();
    }
    if (plots->currentTab() == PlotTab::Devices) {
        results.focus = ShownResults::Focus::Devices;
    } else if (plots->currentTab() == PlotTab::Portrait) {
        results.focus = ShownResults::Focus::Portraits;
    }
    return results;
}

void Workbench::updateSelectionForRuns() {
    // Drop the selection if its row is gone, or if this page no longer lists its run. A row that is merely
    // not shown stays selected here, since the comparison of two runs can select such a row.
    if (row_ && (*row_ >= workspace_.results.rows().size() || !runs.lists(workspace_.results.runOf(*row_)))) {
        select(std::nullopt);
    }
    // There is nothing more to do unless the shown rows or the baseline have changed since the last call.
    const auto baseline = runs.baseline();
    QString baselineTitle;
    if (baseline) {
        baselineTitle = runs.titleOf(*baseline);
    }
    if (runs.shown().revision() == followedRevision_ && baselineTitle == followedBaseline_) {
        return;
    }
    followedRevision_ = runs.shown().revision();
    followedBaseline_ = baselineTitle;

    // During a run, the selection is only dropped if its row is no longer shown. At other times, such a
    // selection moves to the row that stands for the current run.
    const bool isShown = std::ranges::count(runs.shown().indices(), row_) > 0;
    if (runner.isRunning()) {
        if (row_ && !isShown) {
            select(std::nullopt);
        }
    } else if (isShown) {
        select(row_); // Selecting it again renews the report, which may name an old baseline.
    } else {
        selectDefault();
    }
}

void Workbench::select(std::optional<std::size_t> row) {
    row_ = row;
    table->select(row);
    plots->select(row);
    showLaunch(/*prefersRow=*/true);
    workspace_.commands.update();
    emit selected(row);
}

const Result* Workbench::selectedResult() const {
    if (!row_) {
        return nullptr;
    }
    return &workspace_.results.rows().at(*row_);
}

std::vector<Note> Workbench::notesOnSearch(std::size_t row) const {
    const Result& result = workspace_.results.rows().at(row);
    const auto searches = outcomes_.find(workspace_.results.runOf(row));
    if (searches == outcomes_.end()) {
        return {};
    }
    std::vector<Note> notes;
    for (const TuningOutcome& outcome : searches->second) {
        const std::optional<Result>& best = outcome.best();
        // The outcome holds a copy of its best row and no index, so the row is recognised by its label and
        // time. While a search is under way or after it was cancelled, it has no winner, only a best so far.
        const bool isBestOfSearch = best && (!outcome.winner || result.tuning == TuningRole::Winner) &&
                                    best->label() == result.label() && best->medianUs == result.medianUs;
        const bool isFailureOfFailedSearch = !best && !isMeasured(result.status);
        if (!isBestOfSearch && !isFailureOfFailedSearch) {
            continue;
        }
        const Report search = reportOf(outcome);
        notes.insert(notes.end(), search.notes.begin(), search.notes.end());
        notes.push_back({.text = search.headline});
        // For a best candidate that is not yet a winner, add the command that runs it.
        if (isBestOfSearch && !outcome.winner && result.isFromJobFile) {
            notes.push_back({"To run it:", toCommandLine(optionsOf(result))});
        }
    }
    return notes;
}

Report Workbench::reportOfRow(std::size_t row) const {
    const Result& result = workspace_.results.rows().at(row);
    const std::size_t run = workspace_.results.runOf(row);
    Report report = reportOf(result);
    if (const auto baseline = runs.baseline(); baseline && *baseline != run && isMeasured(result.status)) {
        addChange(report, runs.changeOf(row), runs.titleOf(*baseline).toStdString(), runs.areEdits());
    }
    const std::vector<Note> search = notesOnSearch(row);
    report.notes.insert(report.notes.begin(), search.begin(), search.end());
    if (run == lastRun_) {
        for (const std::string& warning : warnings_) {
            report.caveats.push_back({.clause = warning, .isVerbatim = true});
        }
    }
    return report;
}

void Workbench::showLaunch(bool prefersRow) {
    const Result* row = selectedResult();
    // A job file's launch is known only once it has run, so only its row can give it.
    if (row != nullptr && (prefersRow || row->isFromJobFile)) {
        const auto grid = row->grid();
        const auto group = row->group();
        if (grid && group && !dispatchError({grid, group})) {
            // Draw the hardware's own wave if it is known, and otherwise the job's.
            const std::uint64_t wave =
                std::max<std::uint64_t>(row->deviceWave.value_or(row->wave.value_or(1)), 1);
            picture_->setDispatch(Dispatch{*grid, *group, wave}, qt(row->label() + '.'));
            return;
        }
    }
    try {
        picture_->setDispatch(setup_.firstDispatch(), "The setup's first job.");
    } catch (const Error& error) {
        picture_->setDispatch(std::nullopt, "There is no launch to draw: " +
                                                qt(setup_.inFieldTerms(error.diagnostic()).describe()));
    }
}

void Workbench::savePlot() {
    PlotView* plot = plots->currentPlot();
    if (plot == nullptr) {
        emit workspace_.statusChanged("This tab has no plot to save");
        return;
    }
    const QString path =
        askForSavePath(page_, "Save plot", "plot.png", "PNG image (*.png);;PDF document (*.pdf)");
    if (!path.isEmpty()) {
        plot->save(path);
        emit workspace_.statusChanged("Saved the plot as " + path);
    }
}

} // namespace kernelscope

#include "moc_workbench.cpp"
