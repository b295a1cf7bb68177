#include "kernel/kernel_lines.hpp"

#include "answers/lines_report.hpp"
#include "exercises/grade.hpp"
#include "inspect/lines/line_weights.hpp"
#include "models/background.hpp"
#include "style/words.hpp"

namespace kernelscope {

std::map<std::uint64_t, LineHeat> heatOf(const LineCosts& costs, const std::string& file, bool isAnswer) {
    std::map<std::uint64_t, LineHeat> heat;
    const double total = totalWeightOf(costs);
    for (const LineCost& line : costs.lines) {
        if (line.place.file == file) {
            heat[line.place.line].share = weightOf(costs, line) / total;
        }
    }
    for (const LineFinding& finding : findingsOf(costs)) {
        if (finding.place.file == file && (!isAnswer || isStudentsToMend(finding.kind))) {
            QString& text = heat[finding.place.line].findings;
            if (!text.isEmpty()) {
                text += '\n';
            }
            text += qt(finding.text(file));
        }
    }
    return heat;
}

KernelLines::KernelLines(KernelPageParts parts)
    : panel(new LinesPanel(parts.page.action(Command::ReadCounters))), parts_(parts) {
    // A selection may be followed at once by another run. The connection is queued, so that such a run has
    // started by the time of the call, and no simulation is begun.
    connect(&parts.bench, &Workbench::selected, this, &KernelLines::followSelection, Qt::QueuedConnection);
    // The status changes whenever a measurement starts or ends, so it says when to stop and when to go on.
    connect(&parts.page.workspace(), &Workspace::statusChanged, this, [this](const QString& status) {
        windowStatus_ = status;
        if (parts_.page.workspace().isMeasuring()) {
            stop();
        } else {
            followSelection();
        }
    });
    connect(&parts.kernel, &KernelDocument::changed, this, &KernelLines::markIfOutdated);
    connect(&simulator_, &JobQueue::jobFinished, this, &KernelLines::showOutcome);
    // A click on a line in the editor shows that line in the tab, and a choice in the tab scrolls the editor.
    connect(&parts.editor.sourceEditor(), &CodeEditor::lineClicked, this, [this](std::uint64_t line) {
        if (!isOutdated() && panel->chooseLine({ownFile(), line})) {
            parts_.bench.plots->showPage(panel);
        }
    });
    connect(panel, &LinesPanel::linePicked, this, [this](const SourceLine& place) {
        if (place.file == ownFile() && !isOutdated()) {
            parts_.editor.sourceEditor().revealLine(place.line);
        }
    });
}

void KernelLines::forget() {
    stop();
    shown_.reset();
    panel->showNotice({});
    parts_.editor.sourceEditor().heat().show({});
    parts_.bench.plots->setPageVisible(panel, false);
}

void KernelLines::stop() {
    ++latestPreparation_;
    if (underWay_) {
        underWay_.reset();
        simulator_.cancel();
        markIfOutdated();
    }
}

std::optional<KernelLines::SimulatedJob> KernelLines::jobOf(std::size_t rowIndex) const {
    const ResultsModel& results = parts_.page.workspace().results;
    const Result& row = results.rows().at(rowIndex);
    const std::size_t run = results.runOf(rowIndex);
    const KernelText* text = parts_.history.textOf(run);
    // The job takes some options from the setup's fields. startError() is set while those cannot start a run.
    if (text == nullptr || !isMeasured(row.status) || row.device == hostDeviceName ||
        parts_.setup.startError()) {
        return std::nullopt;
    }
    const RunOptions setup = parts_.setup.options();
    SimulatedJob job{.options = optionsToRepeat(row, setup),
                     .includesState = parts_.kernel.includesState(),
                     .runName = parts_.bench.runs.titleOf(run).toStdString(),
                     .settings = formatParameters(row.settings()),
                     .problem = fmt::format("{} {} {}", row.caseName, row.size, formatParameters(row.sizes))};
    // Use the source and the job's text as they were for that run, since neither need be on disk.
    if (setup.sourceText) {
        job.options.sourceText = text->source.toStdString();
    }
    job.options.jobText.reset();
    if (row.isFromJobFile) {
        job.options.jobText = text->job.toStdString();
    }
    // Simulate waves of 64 lanes if the device has those, and otherwise the simulator's default.
    job.options.waves = row.deviceWave == 64 ? "64" : "";
    return job;
}

void KernelLines::followSelection() {
    const auto row = parts_.bench.selectedRow();
    if (!row || parts_.page.workspace().isMeasuring()) {
        return;
    }
    // The costs are shown beside the editor's lines, so simulate only a run of the editor's current text.
    std::optional<SimulatedJob> job = jobOf(*row);
    if (!job || job->options.sourceText != parts_.kernel.source().text.toStdString()) {
        return;
    }
    // Stop the simulation of any other job, and start this one's unless it is under way or shown already.
    if (!job->isSameAs(underWay_)) {
        stop();
    }
    if (!job->isSameAs(shown_) && !underWay_) {
        simulate(std::move(*job));
    }
}

const LineCosts* KernelLines::costsOf(std::size_t row) const {
    const std::optional<SimulatedJob> job = jobOf(row);
    if (!job || !shown_ || !job->isSameAs(shown_)) {
        return nullptr;
    }
    return shown_->costs.get();
}

void KernelLines::showCounters(std::size_t row, const Result& counted) {
    stop();
    if (counted.costs) {
        underWay_ = jobOf(row);
        showOutcome(counted);
        panel->showCounters(notesOnCounters(counted));
    } else {
        panel->showCounters({{"No counters:", sentenceOf(whyUncosted(counted, CostSource::Hardware))}});
    }
    parts_.bench.plots->setPageVisible(panel, true);
    parts_.bench.plots->showPage(panel);
}

void KernelLines::simulate(SimulatedJob job) {
    const RunOptions options = job.options;
    underWay_ = std::move(job);
    panel->setCaveat("Simulating…");
    ++latestPreparation_;
    const std::uint64_t preparation = latestPreparation_;
    // The three lambdas make the simulator's job on another thread, start it, and report a failure to make
    // it.
    inBackground(
        this,
        [options] {
            LineSimulator::requireInstalled();
            return lineJobsOf(sweepForLines(options), /*device=*/{}).front();
        },
        [this, preparation](Job prepared) {
            if (preparation != latestPreparation_) {
                return;
            }
            try {
                simulator_.simulate({std::move(prepared)});
            } catch (const Unsupported& error) {
                showFailure(error.what());
            }
        },
        [this, preparation](const Diagnostic& error) {
            if (preparation == latestPreparation_) {
                showFailure(error.describe());
            }
        });
}

void KernelLines::showFailure(const std::string& cause) {
    // The failed job counts as shown, so that it is not simulated again.
    shown_ = std::move(underWay_);
    underWay_.reset();
    constexpr std::size_t longestCause = 1000;
    panel->showNotice(qt(sentenceOf("the lines have no costs: " + cause.substr(0, longestCause))));
    parts_.editor.sourceEditor().heat().show({});
    finishSimulation(/*findingCount=*/0);
}

void KernelLines::finishSimulation(std::size_t findingCount) {
    QString title = "Lines";
    if (findingCount > 0) {
        title += QString(" (%1)").arg(findingCount);
    }
    parts_.bench.plots->setPageVisible(panel, true);
    parts_.bench.plots->setPageTitle(panel, title);
    // An unattended window, which a script has started to take a screenshot, waits for the costs. It tests
    // whether it is idle only when a status arrives, so send the latest status again.
    Workspace& workspace = parts_.page.workspace();
    if (workspace.isUnattended) {
        emit workspace.statusChanged(QString(windowStatus_));
    }
}

std::string KernelLines::describeChangeTo(const SimulatedJob& job) const {
    if (!shown_ || !shown_->costs || shown_->problem != job.problem ||
        shown_->costs->source != job.costs->source) {
        return {};
    }
    // Two rows of one run have the same name, so their settings must tell them apart.
    const bool isOfSameRun = shown_->runName == job.runName && !shown_->settings.empty();
    const std::string& earlierName = isOfSameRun ? shown_->settings : shown_->runName;
    return describeCostChange(*shown_->costs, *job.costs, earlierName);
}

void KernelLines::showOutcome(const Result& row) {
    if (!underWay_) {
        return;
    }
    if (!row.costs) {
        showFailure(whyUncosted(row, CostSource::Simulator));
        return;
    }
    SimulatedJob job = std::move(*underWay_);
    underWay_.reset();
    job.costs = row.costs;
    const bool isFirst = !shown_;
    // The wording marks code with backquotes, which a plain label would show as they are.
    const QString change = qt(describeChangeTo(job)).remove('`');
    shown_ = std::move(job);
    // After an edit, the editor does not show the findings, so the tab must give them in full.
    std::string fileInEditor;
    if (!isOutdated()) {
        fileInEditor = ownFile();
    }
    panel->showCosts(row.costs, fileInEditor, change);

    hasHeat_ = false;
    parts_.editor.sourceEditor().heat().show({});
    markIfOutdated(); // This also draws the new heat, unless the text has been edited.
    const std::vector<LineFinding> findings = findingsOf(*row.costs);
    // Scroll to the top finding only once. After that the user knows where to look, and the text must not
    // jump.
    if (isFirst && hasHeat_ && !findings.empty() && findings.front().place.file == ownFile()) {
        parts_.editor.sourceEditor().revealLine(findings.front().place.line);
    }
    finishSimulation(findings.size());
    emit costed();
}

bool KernelLines::isOutdated() const {
    if (!shown_) {
        return true;
    }
    const KernelDocument& kernel = parts_.kernel;
    const RunOptions& simulated = shown_->options;
    const bool hasSourceChanged = simulated.sourceText != kernel.source().text.toStdString() ||
                                  shown_->includesState != kernel.includesState();
    const bool hasJobChanged = simulated.jobText && simulated.jobText != kernel.job().text.toStdString();
    return hasSourceChanged || hasJobChanged;
}

void KernelLines::markIfOutdated() {
    if (!shown_) {
        return;
    }
    const bool hasTextChanged = isOutdated();
    // If the user typed during the simulation, the lines may have moved. The margin then gets the costs only
    // when an undo brings the simulated text back.
    if (shown_->costs && !hasHeat_ && !hasTextChanged) {
        parts_.editor.sourceEditor().heat().show(heatOf(*shown_->costs, ownFile()));
        hasHeat_ = true;
    }
    parts_.editor.sourceEditor().heat().setOutdated(hasTextChanged);
    if (underWay_) {
        panel->setCaveat("Simulating…");
    } else if (hasTextChanged) {
        panel->setCaveat("This is from before your latest edit.");
    } else {
        panel->setCaveat({});
    }
}

} // namespace kernelscope

#include "moc_kernel_lines.cpp"
