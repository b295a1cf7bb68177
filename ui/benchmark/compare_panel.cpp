#include "benchmark/compare_panel.hpp"

#include "answers/comparison_report.hpp"
#include "style/plain_text.hpp"
#include "style/sizes.hpp"
#include "style/theme.hpp"

#include <QBoxLayout>

namespace kernelscope {

ComparePanel::ComparePanel(ShownRuns& runs) : runs_(runs), summary_(plainLabel("changeSummary")) {
    threshold_->setRange(0, 1000);
    threshold_->setDecimals(1);
    threshold_->setSuffix("%");
    threshold_->setValue(defaultThresholdPercent);
    threshold_->setToolTip(
        "A row is faster or slower only if the whole interval of its change lies beyond this");
    auto* top = new QHBoxLayout;
    for (const auto& [field, name] : {std::pair<QWidget*, QString>(baseline_, "Baseline"),
                                      {candidate_, "New"},
                                      {threshold_, "Threshold"}}) {
        field->setObjectName("compare" + name);
        field->setAccessibleName(name);
        top->addWidget(new QLabel(name));
        top->addWidget(field);
    }
    top->addStretch();

    table_->setObjectName("changesTable");
    table_->setAccessibleName("Changes");
    table_->setModel(model_);
    arrangeAsList(*table_);
    // A column's width is fitted to 100 of its rows, which is quick, and is at most 330 pixels.
    table_->horizontalHeader()->setResizeContentsPrecision(100);
    table_->horizontalHeader()->setMaximumSectionSize(330);
    // The panel is narrow, and the figures matter more than the device, so its column goes last.
    table_->horizontalHeader()->moveSection(firstNumericChangeCell - 1, model_->columnCount() - 1);

    summary_->setWordWrap(false);
    summary_->setMinimumWidth(1); // A long summary must not widen the panel.
    auto* verdictRow = new QHBoxLayout;
    verdictRow->setSpacing(space::wide);
    verdictRow->addWidget(summary_);
    verdictRow->addWidget(caveats_, 1);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, space::tight, 0, 0);
    layout->setSpacing(space::tight);
    layout->addLayout(top);
    layout->addLayout(verdictRow);
    layout->addWidget(table_);

    for (QComboBox* box : {baseline_, candidate_}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        box->setMinimumWidth(70);
    }
    connect(baseline_, &QComboBox::activated, this,
            [this] { runs_.setBaseline(baseline_->currentData().toULongLong()); });
    connect(candidate_, &QComboBox::activated, this, &ComparePanel::refresh);
    connect(threshold_, &QDoubleSpinBox::valueChanged, this, &ComparePanel::refresh);
    connect(&runs, &ShownRuns::changed, this, &ComparePanel::refresh);
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
            &ComparePanel::selectResultOf);
}

// Fills the two lists of runs. The candidate is the newest run, unless the user has chosen another one since
// the newest was added. If the user has not chosen a baseline, the baseline is the oldest run.
void ComparePanel::listRuns() {
    const std::vector<MeasuredRun>& runs = runs_.results().runs();
    QVariant chosenRun;
    if (runs.size() == listedRunCount_) {
        chosenRun = candidate_->currentData();
    }
    listedRunCount_ = runs.size();
    if (baseline_->view()->isVisible() || candidate_->view()->isVisible()) {
        return; // Do not change a list while the user has it open.
    }
    for (QComboBox* box : {baseline_, candidate_}) {
        box->clear();
        for (std::size_t run = 0; run < runs.size(); ++run) {
            const bool hasUncancelledRows =
                runs[run].tally.countOf(Status::Cancelled) < runs[run].rows.size();
            if (runs_.lists(run) && (runs[run].isUnderWay || hasUncancelledRows)) {
                box->addItem(fontMetrics().elidedText(runs_.titleOf(run), Qt::ElideMiddle, 160),
                             quint64{run});
            }
        }
    }
    // findData() gives -1 for a run that is not listed. The first entry, which is the oldest run, then
    // serves.
    baseline_->setCurrentIndex(std::max(baseline_->findData(quint64{runs_.baseline().value_or(0)}), 0));
    const int chosen = candidate_->findData(chosenRun);
    if (chosen >= 0 && chosen != baseline_->currentIndex()) {
        candidate_->setCurrentIndex(chosen);
        return;
    }
    int newest = candidate_->count() - 1;
    if (newest == baseline_->currentIndex()) {
        --newest;
    }
    candidate_->setCurrentIndex(std::max(newest, 0));
}

std::vector<const Result*> ComparePanel::rowsOf(const QComboBox& box) const {
    std::vector<const Result*> rows;
    for (const std::size_t row : runs_.results().runs().at(box.currentData().toULongLong()).rows) {
        rows.push_back(&runs_.results().rows()[row]);
    }
    return rows;
}

bool ComparePanel::compareNow() {
    listRuns();
    // lists() is false for a deleted run, which a box may still hold because it is open.
    if (baseline_->currentIndex() == candidate_->currentIndex() ||
        !runs_.lists(baseline_->currentData().toULongLong()) ||
        !runs_.lists(candidate_->currentData().toULongLong())) {
        model_->setChanges({});
        summary_->setText("Run twice, or open two results files, to compare them here.");
        showCaveats({});
        return false;
    }
    const std::vector<const Result*> before = rowsOf(*baseline_);
    const std::vector<const Result*> after = rowsOf(*candidate_);
    // The changes point to rows, which move when a large file is opened. So their place is an input too.
    const auto placeOfRows = reinterpret_cast<quintptr>(&runs_.results().rows().front());
    const QVariantList inputs{baseline_->currentData(), quint64{before.size()}, candidate_->currentData(),
                              quint64{after.size()},    threshold_->value(),    placeOfRows};
    if (inputs == comparedInputs_ && !changes().empty()) {
        return true;
    }
    comparedInputs_ = inputs;
    model_->setChanges(compareRuns(before, after, threshold_->value()));
    verdict_ = reportOf(JudgedChanges{changes(), threshold_->value()});
    summary_->setText(qt(verdict_.headline));
    showCaveats(verdict_.caveats);
    constexpr int columnPadding = 12;
    for (int section = 0; section < model_->columnCount(); ++section) {
        table_->resizeColumnToContents(section);
        table_->setColumnWidth(section, table_->columnWidth(section) + columnPadding);
    }
    return true;
}

// The table needs the panel's height, so the label has only the short form (`clause`) of the first caveat.
// Its tooltip has all the caveats in full.
void ComparePanel::showCaveats(const std::vector<Caveat>& caveats) {
    QStringList sentences;
    for (const Caveat& caveat : caveats) {
        sentences += qt(sentenceOf(caveat.text()));
    }
    caveats_->setToolTip(plainToolTip(sentences.join("\n\n")));
    if (caveats.empty()) {
        caveats_->showText({});
        return;
    }
    caveats_->showText(toneSymbol(Tone::Caution) + ' ' + qt(sentenceOf(caveats.front().clause)));
}

Report ComparePanel::report() {
    if (!compareNow()) {
        return {};
    }
    Report comparison = verdict_;
    comparison.subject = fmt::format("{} against {}, {}", candidate_->currentText().toStdString(),
                                     baseline_->currentText().toStdString(), comparison.subject);
    comparison.tables.push_back(tableOf(changes()));
    return comparison;
}

void ComparePanel::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    compareNow();
}

// Comparing large runs takes time, so a hidden panel waits until it is shown.
void ComparePanel::refresh() {
    if (isVisible()) {
        compareNow();
    } else {
        model_->setChanges({});
    }
}

void ComparePanel::selectResultOf(const QModelIndex& index) {
    if (index.isValid()) {
        const Change& change = changes().at(static_cast<std::size_t>(index.row()));
        const Result* wanted = change.after;
        if (wanted == nullptr) {
            wanted = change.before;
        }
        const std::deque<Result>& rows = runs_.results().rows();
        // A change only points to its rows, so find the row's index by its address.
        const auto row = std::ranges::find(rows, wanted, [](const Result& each) { return &each; });
        emit resultClicked(static_cast<std::size_t>(row - rows.begin()));
    }
}

} // namespace kernelscope

#include "moc_compare_panel.cpp"
