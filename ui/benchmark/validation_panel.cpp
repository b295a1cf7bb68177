#include "benchmark/validation_panel.hpp"

#include "style/words.hpp"

#include <QScrollBar>

namespace kernelscope {
namespace {

/// Elides each line of a heading. Qt itself elides only single-line headings.
class ElidingHeader : public QHeaderView {
public:
    ElidingHeader() : QHeaderView(Qt::Horizontal) {}

private:
    void initStyleOptionForIndex(QStyleOptionHeader* option, int section) const override {
        QHeaderView::initStyleOptionForIndex(option, section);
        constexpr int padding = 6;
        QStringList lines = option->text.split('\n');
        for (QString& line : lines) {
            line = fontMetrics().elidedText(line, Qt::ElideMiddle, sectionSize(section) - padding);
        }
        option->text = lines.join('\n');
    }
};

} // namespace

ValidationPanel::ValidationPanel(const ShownRuns& runs) : model_(new ValidationModel(runs, this)) {
    grid_->setObjectName("validationGrid");
    grid_->setAccessibleName("Validation by case and device");
    grid_->setHorizontalHeader(new ElidingHeader);
    grid_->setModel(model_);
    grid_->setSelectionMode(QAbstractItemView::SingleSelection);
    grid_->setCornerButtonEnabled(false);
    grid_->setWordWrap(false);
    grid_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    grid_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    grid_->setShowGrid(false);
    for (QHeaderView* header : {grid_->horizontalHeader(), grid_->verticalHeader()}) {
        header->setHighlightSections(false);
        header->setSectionsClickable(false);
    }

    setLayout(columnOf({heading("Validation"), grid_, empty_}, space::tight));
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);

    const auto describeCell = [this](const QModelIndex& cell) {
        if (cell.isValid() && !model_->tallyAt(cell).isEmpty()) {
            const Tally& tally = model_->tallyAt(cell);
            Report report = Report::saying(toneOf(tally.overallStatus()), tallyWords(tally),
                                           model_->explain(cell).toStdString());
            report.subject = model_->subjectOf(cell).toStdString();
            emit described(report);
        }
    };
    connect(grid_, &QTableView::clicked, this, describeCell);
    connect(grid_->selectionModel(), &QItemSelectionModel::currentChanged, this, describeCell);
    connect(model_, &ValidationModel::modelReset, this, &ValidationPanel::fitGrid);
    connect(grid_->horizontalScrollBar(), &QScrollBar::rangeChanged, this, &ValidationPanel::fitGrid);
    fitGrid();
}

void ValidationPanel::fitGrid() {
    constexpr int cellPadding = 6;
    // With many devices the grid is crowded, and its cells leave out the status's name.
    const char* typicalCell = model_->isCrowded() ? "✕ 170" : "✓ 17 passed";
    grid_->horizontalHeader()->setMinimumSectionSize(fontMetrics().horizontalAdvance(typicalCell) +
                                                     cellPadding);
    // Setting the mode again makes Qt recompute the column widths.
    grid_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    constexpr int mostVisibleRows = 7;
    const int rows = std::min(model_->rowCount(), mostVisibleRows);
    grid_->setVisible(rows > 0);
    empty_->setVisible(rows == 0);
    const QScrollBar* bar = grid_->horizontalScrollBar();
    const int headerHeight =
        std::max(grid_->horizontalHeader()->sizeHint().height(), fontMetrics().height() + cellPadding);
    int gridHeight =
        (rows * grid_->verticalHeader()->defaultSectionSize()) + headerHeight + (2 * grid_->frameWidth());
    // Leave room for the scroll bar if the columns do not fit.
    if (bar->maximum() > 0) {
        gridHeight += bar->sizeHint().height();
    }
    grid_->setFixedHeight(gridHeight);
}

} // namespace kernelscope

#include "moc_validation_panel.cpp"
