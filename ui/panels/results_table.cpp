#include "panels/results_table.hpp"

#include "formats/csv.hpp"
#include "style/list_table.hpp"
#include "style/plain_text.hpp"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QHeaderView>
#include <QScrollBar>
#include <QSortFilterProxyModel>

namespace kernelscope {

/// Shows the rows that hold every word of the filter.
class WordFilter : public QSortFilterProxyModel {
public:
    WordFilter(ResultsModel& results, QObject* parent) : QSortFilterProxyModel(parent), results_(results) {
        setSourceModel(&results);
    }

    void setWords(const QString& text) {
        words_ = text.split(' ', Qt::SkipEmptyParts);
        // Refilter in one step. invalidateRowsFilter() would emit a signal for every range of rows.
        invalidate();
    }

private:
    /// Compares the rows directly. The base class would build two QVariants per comparison, which is slow.
    [[nodiscard]] bool lessThan(const QModelIndex& left, const QModelIndex& right) const override {
        return results_.columnAt(left.column())
            .isLess(results_.rows()[static_cast<std::size_t>(left.row())],
                    results_.rows()[static_cast<std::size_t>(right.row())]);
    }

    [[nodiscard]] bool filterAcceptsRow(int index, const QModelIndex& /*parent*/) const override {
        if (words_.empty()) {
            return true;
        }
        const Result& row = results_.rows().at(static_cast<std::size_t>(index));
        const QString text = qt(fmt::format("{} {} {} {} {} {} {} {} {} {} {} {}", row.label(), row.size,
                                            nameOf(row.status), row.device, row.host, row.input,
                                            formatParameters(row.settings()), nameOf(row.cache), row.message,
                                            row.comment, row.source, row.tuning ? nameOf(*row.tuning) : ""));
        return std::ranges::all_of(
            words_, [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
    }

    const ResultsModel& results_;
    QStringList words_;
};

ResultsTable::ResultsTable(ResultsModel& results) : results_(results), shown_(new WordFilter(results, this)) {
    filter_->setObjectName("filter");
    filter_->setAccessibleName("Filter");
    filter_->setPlaceholderText("Filter rows, such as: scan 2^20");
    filter_->setClearButtonEnabled(true);
    table_->setObjectName("resultsTable");
    table_->setAccessibleName("Results");
    table_->setModel(shown_);
    arrangeAsList(*table_);
    table_->horizontalHeader()->setSortIndicator(-1, Qt::AscendingOrder);
    table_->horizontalHeader()->setSortIndicatorClearable(true);
    table_->setSortingEnabled(true);
    table_->resizeColumnsToContents();

    auto* top = new QHBoxLayout;
    top->addWidget(filter_, 1);
    top->addWidget(count_, 1, Qt::AlignRight);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->setSpacing(4);
    layout->addLayout(top);
    layout->addWidget(table_);

    connect(filter_, &QLineEdit::textChanged, this, [this](const QString& text) {
        shown_->setWords(text);
        showCount();
    });
    const auto announce = [this](const QModelIndex& index) {
        if (index.isValid()) {
            emit resultClicked(static_cast<std::size_t>(shown_->mapToSource(index).row()));
        }
    };
    connect(table_, &QTableView::clicked, this, announce);
    connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, announce);
    connect(&results, &ResultsModel::settled, this, &ResultsTable::widenColumns);
    connect(&results, &ResultsModel::settled, this, &ResultsTable::showCount);
    connect(&results, &ResultsModel::settled, this, &ResultsTable::placeHost);
    // New rows stay in view, unless the user has sorted or scrolled away from the end.
    QScrollBar* bar = table_->verticalScrollBar();
    connect(bar, &QScrollBar::rangeChanged, this, [this, bar, end = 0](int, int newEnd) mutable {
        if (bar->value() == std::exchange(end, newEnd) && shown_->sortColumn() < 0) {
            bar->setValue(newEnd);
        }
    });
}

void ResultsTable::showCount() {
    const int all = results_.rowCount();
    const QString rows = counted(results_.rows().size(), "row");
    count_->setText(shown_->rowCount() == all ? rows : QString("%1 of %2").arg(shown_->rowCount()).arg(rows));
}

// Moves the host column next to the status if the rows come from several machines.
void ResultsTable::placeHost() {
    QHeaderView& header = *table_->horizontalHeader();
    for (int section = 0; section < results_.columnCount(); ++section) {
        if (&results_.columnAt(section) == &column("host")) {
            header.moveSection(header.visualIndex(section),
                               results_.series().hasSeveralHosts() ? 1 : section);
        }
    }
}

// Columns only grow, so that they do not jump about during a run.
void ResultsTable::widenColumns() {
    constexpr std::size_t mostMeasured = 100;
    constexpr int widest = 240;
    const std::size_t rows = results_.rows().size();
    const std::size_t first = std::min(std::exchange(fittedRows_, rows), rows);
    for (int section = 0; section < results_.columnCount(); ++section) {
        int width = table_->columnWidth(section);
        for (std::size_t row = first; row < rows; row += 1 + ((rows - first) / mostMeasured)) {
            const QString text = results_.index(static_cast<int>(row), section).data().toString();
            width = std::max(width, std::min(fontMetrics().horizontalAdvance(text) + 16, widest));
        }
        table_->setColumnWidth(section, width);
    }
}

void ResultsTable::copy() const {
    Row cells;
    for (int section = 0; section < results_.columnCount(); ++section) {
        cells.emplace_back(results_.columnAt(section).name);
    }
    std::string text = formatCsvRow(cells, '\t');
    const QItemSelectionModel& selection = *table_->selectionModel();
    for (int row = 0; row < shown_->rowCount(); ++row) {
        if (selection.hasSelection() && !selection.isRowSelected(row)) {
            continue;
        }
        for (std::size_t section = 0; section < cells.size(); ++section) {
            const QVariant cell =
                shown_->index(row, static_cast<int>(section)).data(ResultsModel::FullTextRole);
            cells[section] = guardedText(cell.toString().toStdString());
        }
        text += formatCsvRow(cells, '\t');
    }
    QApplication::clipboard()->setText(qt(text));
}

void ResultsTable::focusFilter() const {
    filter_->setFocus();
    filter_->selectAll();
}

void ResultsTable::select(std::size_t row) {
    const QModelIndex source = results_.index(static_cast<int>(row), 0);
    if (!shown_->mapFromSource(source).isValid()) {
        filter_->clear();
    }
    if (const QModelIndex index = shown_->mapFromSource(source);
        index.row() != table_->currentIndex().row()) {
        table_->setCurrentIndex(index);
        table_->scrollTo(index);
    }
}

} // namespace kernelscope

#include "moc_results_table.cpp"
