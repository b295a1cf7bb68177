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
            parts_.editor.sourceEditor().goToLine(place.line);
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
    panel->showNotice(sentenceOf("the lines have no costs: " + cause.substr(0, 1000)));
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
    Subject subject = *std::exchange(underWay_, std::nullopt);
    subject.costs = row.costs;
    std::string change;
    if (shown_ && shown_->costs && shown_->problem == subject.problem) {
        const bool isOtherRow = shown_->runName == subject.runName && !shown_->settings.empty();
        change =
            describeCostChange(*shown_->costs, *row.costs, isOtherRow ? shown_->settings : shown_->runName);
    }
    shown_ = std::move(subject);
    panel->showCosts(row.costs, ownFile(), qt(change).remove('`'));

    std::map<std::uint64_t, LineHeat> heat;
    const double total = totalWeightOf(*row.costs);
    for (const LineCost& line : row.costs->lines) {
        if (line.place.file == ownFile()) {
            heat[line.place.line].share = weightOf(*row.costs, line) / total;
        }
    }
    const std::vector<LineFinding> findings = findingsOf(*row.costs);
    for (const LineFinding& finding : findings) {
        if (finding.place.file == ownFile()) {
            QString& text = heat[finding.place.line].findings;
            text += (text.isEmpty() ? "" : "\n") + qt(finding.text(ownFile()));
        }
    }
    // If the user has typed meanwhile, the lines may have moved.
    parts_.editor.sourceEditor().heat().show(isOutdated() ? decltype(heat)() : heat);
    markIfOutdated();
    finish(findings.size());
}

bool KernelLines::isOutdated() const {
    return !shown_ || shown_->options.sourceText != parts_.kernel.source().text.toStdString() ||
           shown_->includesState != parts_.kernel.includesState();
}

void KernelLines::markIfOutdated() {
    if (shown_) {
        parts_.editor.sourceEditor().heat().setOutdated(isOutdated());
        panel->setDoubt(underWay_      ? "Simulating…"
                        : isOutdated() ? "This is from before your latest edit."
                                       : "");
    }
}

} // namespace kernelscope
