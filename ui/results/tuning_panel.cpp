#include "results/tuning_panel.hpp"

#include "widgets/buttons.hpp"
#include "widgets/layouts.hpp"

#include <QStyledItemDelegate>

namespace kernelscope {
namespace {

/// The position of the Sizes tab, which is offered only if several sizes were searched.
constexpr int sizesPage = 2;

/// Adds padding to cells. Cells that are sized to their text would otherwise touch each other.
class PaddedCells : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                                 const QModelIndex& index) const override {
        return QStyledItemDelegate::sizeHint(option, index) + QSize(space::normal, space::normal);
    }
};

QWidget* pageWithTable(QLabel* text, QTableView* table) {
    QBoxLayout* layout = columnOf({text, {table, 1}});
    layout->setContentsMargins(0, space::normal, 0, 0);
    return widgetOf(layout);
}

/// Each column has a title and a tooltip.
void setUpTable(QTableView& table, QStandardItemModel& model, const char* name, int stretchedColumn,
                std::initializer_list<std::pair<const char*, const char*>> columns) {
    for (const auto& [title, help] : columns) {
        auto* item = new QStandardItem(title);
        item->setToolTip(help);
        model.setHorizontalHeaderItem(model.columnCount(), item);
    }
    table.setObjectName(name);
    table.setAccessibleName(columns.begin()->first);
    table.setModel(&model);
    table.setItemDelegate(new PaddedCells(&table));
    arrangeAsList(table);
    table.setEditTriggers(QAbstractItemView::NoEditTriggers);
    table.setSelectionMode(QAbstractItemView::SingleSelection);
    table.setVerticalScrollMode(QAbstractItemView::ScrollPerPixel);
    table.horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    table.horizontalHeader()->setMaximumSectionSize(200);
    table.horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table.horizontalHeader()->setSectionResizeMode(stretchedColumn, QHeaderView::Stretch);
}

/// Overwrites the existing rows in place, so that a search under way does not reset the scrolling.
template <typename Rows>
void fillTable(QStandardItemModel& model, const Rows& rows) {
    model.setRowCount(static_cast<int>(rows.size()));
    for (int line = 0; const auto& row : rows) {
        for (int column = 0; const std::string& cell : row.cells()) {
            const QModelIndex index = model.index(line, column);
            model.setData(index, qt(cell));
            model.setData(index, plainToolTip(qt(cell)), Qt::ToolTipRole);
            ++column;
        }
        ++line;
    }
}

} // namespace

TuningPanel::TuningPanel(const ShownRuns& runs, const Commands& commands)
    : runs_(runs), progress_(new ProgressPlot(runs.shown())),
      buttons_(widgetOf(rowOf({new ActionButton(commands[Command::CopyDefines]),
                               new ActionButton(commands[Command::ExportHeader]), BoxPart::gap()},
                              space::tight))) {
    setUpTable(*effectsTable_, effects_, "effects", /*stretchedColumn=*/2,
               {{"Parameter", "The one that matters most is first"},
                {"Best values", "The values that came within 2% of the best time"},
                {"With another value", "The best candidate that was tried with any other value"}});
    setUpTable(*winnersTable_, winners_, "winners", /*stretchedColumn=*/1,
               {{"Size", "Click a size to select its winner"},
                {"Winner", "The fastest candidate at this size"},
                {"Time", "The winner's time"},
                {"Best overall", "How the best over all sizes does at this size"}});
    // A winner's long list of parameters wraps, so the rows' heights must follow the columns' widths.
    winnersTable_->setWordWrap(true);
    winnersTable_->verticalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
    connect(winnersTable_->horizontalHeader(), &QHeaderView::sectionResized, winnersTable_,
            &QTableView::resizeRowsToContents, Qt::QueuedConnection);

    progress_->setObjectName("searchProgress");
    size_->setObjectName("tuningSize");
    size_->setAccessibleName("Size");
    size_->setToolTip("The size whose search is shown");
    size_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    size_->setMaximumWidth(170);
    pages_->setObjectName("tuningPages");
    pages_->setDocumentMode(true);
    pages_->setCornerWidget(size_);
    pages_->addTab(progress_, "Progress");
    pages_->addTab(pageWithTable(effectsRemark_, effectsTable_), "Parameters");
    pages_->addTab(pageWithTable(overall_, winnersTable_), "Sizes");
    setLayout(columnOf({{pages_, 1}, buttons_}, space::tight));

    connect(progress_, &PlotView::resultClicked, this, &TuningPanel::resultClicked);
    connect(size_, &QComboBox::activated, this, &TuningPanel::chooseSize);
    connect(winnersTable_, &QTableView::clicked, this,
            [this](const QModelIndex& index) { chooseSize(index.row()); });
}

void TuningPanel::chooseSize(int position) {
    emit resultClicked(leadingRows_.at(static_cast<std::size_t>(position)));
}

PlotView* TuningPanel::currentPlot() const {
    return qobject_cast<PlotView*>(pages_->currentWidget());
}

void TuningPanel::showRow(std::optional<std::size_t> row) {
    row_ = row;
    if (isVisible()) {
        refresh();
    }
}

void TuningPanel::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    refresh();
}

// A panel of little height hides its buttons: the plot needs the room, and the menu has the same commands.
void TuningPanel::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    buttons_->setVisible(height() >= 15 * fontMetrics().height());
}

std::optional<std::size_t> TuningPanel::rowOfSearch() const {
    const ShownRows& shown = runs_.shown();
    const auto isSearched = [&](std::size_t row) {
        return row < shown.rows().size() && isOfJobSearch(shown.rows()[row]);
    };
    if (row_ && isSearched(*row_)) {
        return row_;
    }
    const auto latest = std::find_if(shown.indices().rbegin(), shown.indices().rend(), isSearched);
    if (latest == shown.indices().rend()) {
        return std::nullopt;
    }
    return *latest;
}

void TuningPanel::refresh() {
    const auto row = rowOfSearch();
    if (!row) {
        return;
    }
    // Find the searches of the same job file and device, one for each size. `found.chosen` is the position of
    // the one that holds `row`. This uses all rows of the run and ignores the user's filter, since a search
    // with some rows left out would mislead.
    const ResultsModel& results = runs_.results();
    const auto found = SearchesInRows::around(results.rows()[*row], results.rows(),
                                              results.runs()[results.runOf(*row)].rows);
    if (found.searches.empty()) {
        return;
    }
    leadingRows_.clear();
    for (const SearchInRows& search : found.searches) {
        leadingRows_.push_back(search.leadingRow);
    }
    progress_->showSearch(found.searches[found.chosen], row_);
    showEffects(found.searches[found.chosen].outcome);
    showSizes(found.compared(results.rows()), found.chosen);
}

void TuningPanel::showEffects(const TuningOutcome& outcome) {
    const std::vector<Insight::Effect> effects = outcome.reliableEffects();
    fillTable(effects_, effects);
    QString advice;
    if (effects.empty()) {
        advice = "Too few candidates have been tried to tell which parameters matter. That takes 16, and "
                 "four for each parameter.";
    }
    effectsRemark_->showText(advice);
}

void TuningPanel::showSizes(const SizeComparison& comparison, std::size_t chosen) {
    const bool hasSeveral = comparison.sizes.size() > 1;
    setTabOffered(*pages_, sizesPage, hasSeveral);
    size_->setVisible(hasSeveral);
    // Do not refill the drop-down list while it is open.
    if (!size_->view()->isVisible()) {
        size_->clear();
        for (const SizeComparison::Size& size : comparison.sizes) {
            size_->addItem(qt(formatParameters(size.sizes)));
        }
        size_->setCurrentIndex(static_cast<int>(chosen));
    }
    fillTable(winners_, comparison.sizes);
    winnersTable_->selectRow(static_cast<int>(chosen));
    overall_->setText(qt(comparison.verdict()));
}

} // namespace kernelscope

#include "moc_tuning_panel.cpp"
