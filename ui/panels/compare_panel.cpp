#include "panels/compare_panel.hpp"

#include "style/list_table.hpp"
#include "style/plain_text.hpp"

#include <QBoxLayout>

namespace kernelscope {

ComparePanel::ComparePanel(const ResultsModel& results)
    : results_(results), summary_(plainLabel("changeSummary")) {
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
    top->addWidget(summary_, 1);
    summary_->setIndent(8);

    table_->setObjectName("changesTable");
    table_->setAccessibleName("Changes");
    table_->setModel(model_);
    arrangeAsList(*table_);
    table_->horizontalHeader()->setResizeContentsPrecision(100);
    table_->horizontalHeader()->setMaximumSectionSize(330);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->setSpacing(4);
    layout->addLayout(top);
    layout->addWidget(table_);

    for (QComboBox* box : {baseline_, candidate_}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        connect(box, &QComboBox::activated, this, &ComparePanel::refresh);
    }
    connect(threshold_, &QDoubleSpinBox::valueChanged, this, &ComparePanel::refresh);
    connect(&results, &ResultsModel::settled, this, &ComparePanel::refresh);
    connect(&results, &ResultsModel::modelAboutToBeReset, this, [this] {
        model_->setChanges({});
        baseline_->clear();
        candidate_->clear();
    });
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ComparePanel::announce);
}

// Lists new files and runs. The baseline stays the same, and the newest becomes the candidate.
void ComparePanel::refreshOrigins() {
    const std::vector<ResultsModel::Origin>& origins = results_.origins();
    for (std::size_t origin = 0; origin < origins.size(); ++origin) {
        const auto hasRun = [this](std::size_t row) {
            return results_.rows()[row].status != Status::Cancelled;
        };
        if (baseline_->findData(quint64{origin}) < 0 && std::ranges::any_of(origins[origin].rows, hasRun)) {
            const QString name = fontMetrics().elidedText(origins[origin].name, Qt::ElideMiddle, 160);
            baseline_->addItem(name, quint64{origin});
            candidate_->addItem(name, quint64{origin});
            candidate_->setCurrentIndex(candidate_->count() - 1);
        }
    }
}

QString ComparePanel::compareNow() {
    refreshOrigins();
    if (baseline_->currentIndex() == candidate_->currentIndex()) {
        model_->setChanges({});
        summary_->setText(baseline_->count() < 2 ? "Open or drop two results files, or run twice."
                                                 : "Pick two that differ.");
        return {};
    }
    const auto rowsOf = [this](const QComboBox& box) {
        std::vector<const Result*> rows;
        for (const std::size_t row : results_.origins().at(box.currentData().toULongLong()).rows) {
            rows.push_back(&results_.rows()[row]);
        }
        return rows;
    };
    model_->setChanges(compareRuns(rowsOf(*baseline_), rowsOf(*candidate_), threshold_->value()));
    summary_->setText(qt(summariseChanges(changes())));
    for (int section = 0; section < model_->columnCount(); ++section) {
        table_->resizeColumnToContents(section);
        table_->setColumnWidth(section, table_->columnWidth(section) + 12);
    }
    return QString("%1 against %2, threshold %3%: %4")
        .arg(candidate_->currentText(), baseline_->currentText(), QString::number(threshold_->value()),
             summary_->text());
}

void ComparePanel::setWatched(bool isWatched) {
    isWatched_ = isWatched;
    refresh();
}

void ComparePanel::refresh() {
    if (isWatched_) {
        compareNow();
    } else {
        model_->setChanges({});
    }
}

void ComparePanel::announce(const QModelIndex& index) {
    if (index.isValid()) {
        const Change& change = changes().at(static_cast<std::size_t>(index.row()));
        const Result* wanted = change.after != nullptr ? change.after : change.before;
        const auto row = std::ranges::find(results_.rows(), wanted, [](const Result& each) { return &each; });
        emit resultClicked(static_cast<std::size_t>(row - results_.rows().begin()));
    }
}

} // namespace kernelscope

#include "moc_compare_panel.cpp"
