#include "kernel/kernel_lines.hpp"

#include "inspect/lines/line_weights.hpp"
#include "models/background.hpp"
#include "style/words.hpp"

namespace kernelscope {

KernelLines::KernelLines(KernelVerdict::Parts parts) : parts_(parts) {
    // Queued, so that a run that follows at once comes first.
    connect(&parts.bench, &Workbench::selected, this, &KernelLines::followSelection, Qt::QueuedConnection);
    connect(&parts.page.workspace(), &Workspace::statusChanged, this, [this](const QString& status) {
        status_ = status;
        parts_.page.workspace().isMeasuring() ? stop() : followSelection();
    });
    connect(&parts.kernel, &KernelDocument::changed, this, &KernelLines::markIfOutdated);
    connect(&simulator_, &JobQueue::jobFinished, this, &KernelLines::showOutcome);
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
    preparation_.reset();
    if (std::exchange(underWay_, std::nullopt)) {
        simulator_.cancel();
        markIfOutdated();
    }
}

void KernelLines::followSelection() {
    const Workspace& workspace = parts_.page.workspace();
    const Result* row = parts_.bench.selectedResult();
    if (row == nullptr || !isMeasured(row->status) || row->device == hostDeviceName ||
        workspace.isMeasuring() || parts_.setup.obstacle()) {
        return;
    }
    // The costs stand beside the editor's lines, so they must be of its text.
    const std::size_t run = workspace.results.runOf(parts_.bench.selectedRow().value_or(0));
    const KernelText* text = parts_.history.textOf(run);
    if (text == nullptr || text->source != parts_.kernel.source().text) {
        return;
    }
    const RunOptions setup = parts_.setup.options();
    Subject subject{optionsToRepeat(*row, setup), parts_.kernel.includesState(),
                    parts_.bench.runs.titleOf(run).toStdString(), formatParameters(row->settings()),
                    fmt::format("{} {} {}", row->caseName, row->size, formatParameters(row->sizes))};
    subject.options.sourceText = setup.sourceText;
    subject.options.jobText = row->isFromJobFile ? std::optional(text->job.toStdString()) : std::nullopt;
    subject.options.waves = row->deviceWave == 64 ? "64" : "";
    const auto isSame = [&](const std::optional<Subject>& other) {
        return other && other->options == subject.options && other->includesState == subject.includesState;
    };
    if (!isSame(underWay_)) {
        stop();
    }
    if (!isSame(shown_) && !underWay_) {
        underWay_ = std::move(subject);
        simulate();
    }
}

void KernelLines::simulate() {
    panel->setDoubt("Simulating…");
    preparation_ = std::make_unique<QObject>();
    inBackground(
        preparation_.get(),
        [options = underWay_.value_or(Subject()).options] {
            LineSimulator::requireInstalled();
            return lineJobsOf(sweepForLines(options), {}).front();
        },
        [this](Job job) {
            try {
                simulator_.simulate({std::move(job)});
            } catch (const Unsupported& error) {
                showFailure(error.what());
            }
        },
        [this](const Diagnostic& error) { showFailure(error.describe()); });
}

void KernelLines::showFailure(const std::string& cause) {
    shown_ = std::exchange(underWay_, std::nullopt);
    panel->showNotice(qt(sentenceOf("the lines have no costs: " + cause.substr(0, 1000))));
    parts_.editor.sourceEditor().heat().show({});
    finish(0);
}

void KernelLines::finish(std::size_t findings) {
    parts_.bench.plots->setPageVisible(panel, true);
    parts_.bench.plots->setPageTitle(panel, findings == 0 ? "Lines" : QString("Lines (%1)").arg(findings));
    if (Workspace& workspace = parts_.page.workspace(); workspace.isUnattended) {
        emit workspace.statusChanged(QString(status_)); // The window may now be idle.
    }
}

void KernelLines::showOutcome(const Result& row) {
    if (!underWay_) {
        return;
    }
    if (!row.costs) {
        return showFailure(whyUncosted(row, CostSource::Simulator));
    }
    Subject subject = std::exchange(underWay_, std::nullopt).value_or(Subject());
    const bool isFirst = !shown_;
    subject.costs = row.costs;
    std::string change;
    if (shown_ && shown_->costs && shown_->problem == subject.problem) {
        const bool isOtherRow = shown_->runName == subject.runName && !shown_->settings.empty();
        change =
            describeCostChange(*shown_->costs, *row.costs, isOtherRow ? shown_->settings : shown_->runName);
    }
    shown_ = std::move(subject);
    panel->showCosts(row.costs, isOutdated() ? "" : ownFile(), qt(change).remove('`'));

    hasHeat_ = false;
    parts_.editor.sourceEditor().heat().show({});
    markIfOutdated();
    const std::vector<LineFinding> findings = findingsOf(*row.costs);
    // Later on, the user knows where to look, and the text must not jump.
    if (isFirst && hasHeat_ && !findings.empty() && findings.front().place.file == ownFile()) {
        parts_.editor.sourceEditor().revealLine(findings.front().place.line);
    }
    finish(findings.size());
}

void KernelLines::showHeat(const LineCosts& costs) {
    std::map<std::uint64_t, LineHeat> heat;
    const double total = totalWeightOf(costs);
    for (const LineCost& line : costs.lines) {
        if (line.place.file == ownFile()) {
            heat[line.place.line].share = weightOf(costs, line) / total;
        }
    }
    for (const LineFinding& finding : findingsOf(costs)) {
        if (finding.place.file == ownFile()) {
            QString& text = heat[finding.place.line].findings;
            text += (text.isEmpty() ? "" : "\n") + qt(finding.text(ownFile()));
        }
    }
    parts_.editor.sourceEditor().heat().show(heat);
    hasHeat_ = true;
}

bool KernelLines::isOutdated() const {
    return !shown_ || shown_->options.sourceText != parts_.kernel.source().text.toStdString() ||
           shown_->includesState != parts_.kernel.includesState() ||
           (shown_->options.jobText && shown_->options.jobText != parts_.kernel.job().text.toStdString());
}

void KernelLines::markIfOutdated() {
    if (shown_) {
        // If the user typed during the simulation, the lines may have moved, so the margin waits for an undo.
        if (shown_->costs && !hasHeat_ && !isOutdated()) {
            showHeat(*shown_->costs);
        }
        parts_.editor.sourceEditor().heat().setOutdated(isOutdated());
        panel->setDoubt(underWay_      ? "Simulating…"
                        : isOutdated() ? "This is from before your latest edit."
                                       : "");
    }
}

} // namespace kernelscope
