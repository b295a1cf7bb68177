#include "results/results_table.hpp"

#include "base/reorder.hpp"
#include "formats/csv.hpp"
#include "widgets/layouts.hpp"

#include <QApplication>
#include <QClipboard>
#include <QScopedValueRollback>
#include <QScrollBar>
#include <numeric>

namespace kernelscope {

ResultsTable::ResultsTable(ShownRuns& runs)
    : runs_(runs), model_(new RowsModel(runs, this)), filterBar_(widgetOf(rowOf({{filter_, 1}, count_}))) {
    filter_->setObjectName("filter");
    filter_->setAccessibleName("Filter");
    filter_->setPlaceholderText("Filter rows and plots, such as: scan 2^20");
    filter_->setClearButtonEnabled(true);
    filter_->setMinimumWidth(fontMetrics().horizontalAdvance(filter_->placeholderText()) + space::page);
    count_->setWordWrap(false);
    table_->setObjectName("resultsTable");
    table_->setAccessibleName("Results");
    table_->setModel(model_);
    arrangeAsList(*table_);
    table_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder); // -1: unsorted at first
    table_->horizontalHeader()->setSortIndicatorClearable(true);
    table_->setSortingEnabled(true);
    table_->resizeColumnsToContents();
    setLayout(columnOf({filterBar_, table_}, space::tight));
    setContentsMargins(0, space::tight, 0, 0);

    typingPause_.setSingleShot(true);
    typingPause_.callOnTimeout(&runs, [this, &runs] { runs.setFilter(filter_->text()); });
    connect(filter_, &QLineEdit::textChanged, this, [this, &runs](const QString& text) {
        // Filtering a long list takes longer than a keystroke, so it waits for a pause in the typing.
        constexpr std::size_t mostRowsFilteredAtOnce = 5000;
        if (runs.unfilteredCount() > mostRowsFilteredAtOnce) {
            typingPause_.start(std::chrono::milliseconds(300));
        } else {
            runs.setFilter(text);
        }
    });
    const auto emitClickedRow = [this](const QModelIndex& index) {
        if (index.isValid() && !isSelecting_) {
            emit resultClicked(model_->rowAt(index.row()));
        }
    };
    connect(table_, &QTableView::clicked, this, emitClickedRow);
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, emitClickedRow);
    connect(&runs, &ShownRuns::changed, this, &ResultsTable::refresh);
    connect(model_, &RowsModel::modelReset, this, [this] {
        fittedRows_ = 0;
        showSelection();
    });

    // New rows stay in view, unless the user has sorted or scrolled away from the end.
    QScrollBar* bar = table_->verticalScrollBar();
    connect(bar, &QScrollBar::rangeChanged, this, [this, bar](int, int newEnd) {
        const bool wasAtEnd = bar->value() == scrollEnd_;
        scrollEnd_ = newEnd;
        if (wasAtEnd && !model_->isSorted() && !row_) {
            bar->setValue(newEnd);
        }
    });
}

void ResultsTable::refresh() {
    const QString rows = qt(counted(runs_.unfilteredCount(), "row"));
    if (std::cmp_equal(model_->rowCount(), runs_.unfilteredCount())) {
        count_->setText(rows);
    } else {
        count_->setText(QString("%1 of %2").arg(model_->rowCount()).arg(rows));
    }
    widenColumns();
    placeColumns();
}

// If the rows come from several devices or machines, the columns that name those move next to the status.
// Otherwise they go back to their usual places. A "section" is Qt's word for a column's number in the model.
void ResultsTable::placeColumns() {
    const SeriesSet& series = runs_.shown().series();
    std::vector<int> sections(static_cast<std::size_t>(model_->columnCount()));
    std::iota(sections.begin(), sections.end(), 0);
    const auto comesEarly = [&](int section) {
        const Column* shown = &model_->columnAt(section);
        return section == 0 || (shown == &column("device") && series.hasSeveralDevices()) ||
               (shown == &column("host") && series.hasSeveralHosts());
    };
    moveToEndIf(sections, std::not_fn(comesEarly));
    QHeaderView& header = *table_->horizontalHeader();
    int place = 0;
    for (const int section : sections) {
        header.moveSection(header.visualIndex(section), place);
        ++place;
    }
}

// Columns only grow, so that they do not jump about during a run.
void ResultsTable::widenColumns() {
    constexpr int mostSampledRows = 50;
    constexpr int widest = 240; // pixels
    const int rows = model_->rowCount();
    const int first = fittedRows_;
    fittedRows_ = rows;
    // Of many new rows, only an evenly spaced sample is measured.
    const int stride = 1 + ((rows - first) / mostSampledRows);
    for (int section = 0; section < model_->columnCount(); ++section) {
        int width = table_->columnWidth(section);
        for (int row = first; row < rows; row += stride) {
            const QString text = model_->index(row, section).data().toString();
            const int needed = fontMetrics().horizontalAdvance(text) + space::wide;
            width = std::max(width, std::min(needed, widest));
        }
        table_->setColumnWidth(section, width);
    }
}

void ResultsTable::copy() const {
    // The first line holds the columns' names. The same list of texts is then reused for each row.
    Row cells;
    for (int section = 0; section < model_->columnCount(); ++section) {
        cells.emplace_back(model_->columnAt(section).name);
    }
    std::string text = formatCsvRow(cells, '\t');
    const QItemSelectionModel& selection = *table_->selectionModel();
    for (int line = 0; line < model_->rowCount(); ++line) {
        if (selection.hasSelection() && !selection.isRowSelected(line)) {
            continue;
        }
        // guardedText() puts an apostrophe before text that a spreadsheet would take for a formula.
        for (std::size_t section = 0; section < cells.size(); ++section) {
            cells[section] = guardedText(
                model_->columnAt(static_cast<int>(section)).text(runs_.shown().rows()[model_->rowAt(line)]));
        }
        text += formatCsvRow(cells, '\t');
    }
    QApplication::clipboard()->setText(qt(text));
}

void ResultsTable::focusFilter() const {
    filter_->setFocus();
    filter_->selectAll();
}

void ResultsTable::select(std::optional<std::size_t> row) {
    row_ = row;
    showSelection();
}

void ResultsTable::showSelection() {
    int line = -1; // An invalid line clears the selection.
    if (row_) {
        line = model_->lineOf(*row_).value_or(-1);
    }
    if (line != table_->currentIndex().row()) {
        const QScopedValueRollback selecting(isSelecting_, true);
        // Selecting the line's first cell would scroll to the left edge, so the horizontal position is
        // restored.
        const int scrolledRight = table_->horizontalScrollBar()->value();
        table_->selectionModel()->setCurrentIndex(
            model_->index(line, 0), QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
        table_->scrollTo(table_->currentIndex());
        table_->horizontalScrollBar()->setValue(scrolledRight);
    }
}

} // namespace kernelscope

#include "moc_results_table.cpp"
