#include "panels/validation_panel.hpp"

#include <QBoxLayout>
#include <QHeaderView>
#include <QScrollBar>
#include <QToolButton>

namespace kernelscope {
namespace {

/// Elides each line of a heading. Qt itself elides only single-line headings.
class ElidingHeader : public QHeaderView {
public:
    ElidingHeader() : QHeaderView(Qt::Horizontal) {}

private:
    void initStyleOptionForIndex(QStyleOptionHeader* option, int section) const override {
        QHeaderView::initStyleOptionForIndex(option, section);
        QStringList lines = option->text.split('\n');
        for (QString& line : lines) {
            line = fontMetrics().elidedText(line, Qt::ElideMiddle, sectionSize(section) - 6);
        }
        option->text = lines.join('\n');
    }
};

} // namespace

ValidationPanel::ValidationPanel(const ResultsModel& results) : model_(new ValidationModel(results, this)) {
    grid_->setObjectName("validationGrid");
    grid_->setAccessibleName("Validation by case and device");
    grid_->setHorizontalHeader(new ElidingHeader);
    grid_->setModel(model_);
    grid_->setSelectionMode(QAbstractItemView::SingleSelection);
    grid_->setCornerButtonEnabled(false);
    grid_->setWordWrap(false);
    grid_->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    grid_->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    grid_->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    grid_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    for (QHeaderView* header : {grid_->horizontalHeader(), grid_->verticalHeader()}) {
        header->setHighlightSections(false);
        header->setSectionsClickable(false);
    }

    details_->setObjectName("details");
    details_->setAccessibleName("Details");
    details_->setReadOnly(true);
    details_->setPlaceholderText(
        "Every output is compared with the CPU's. Click a cell, a point, a row or a device for details.");

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 4, 0);
    layout->addWidget(grid_);
    layout->addWidget(details_, 1);
    layout->addLayout(buttons_);
    buttons_->setSpacing(3);

    const auto explain = [this](const QModelIndex& cell) {
        showDetails(cell.isValid() ? model_->explain(cell) : "");
    };
    connect(grid_, &QTableView::clicked, this, explain);
    connect(grid_->selectionModel(), &QItemSelectionModel::currentChanged, this, explain);
    connect(model_, &ValidationModel::modelReset, this, &ValidationPanel::fitGrid);
    connect(grid_->horizontalScrollBar(), &QScrollBar::rangeChanged, this, &ValidationPanel::fitGrid);
    fitGrid();
}

void ValidationPanel::showDetailsWith(const QString& text, const QList<QAction*>& actions) {
    details_->setPlainText(text);
    while (const std::unique_ptr<QLayoutItem> item{buttons_->takeAt(0)}) {
        item->widget()->hide();
        item->widget()->deleteLater(); // it may be the one that was just clicked
    }
    for (int index = 0; index < actions.size(); ++index) {
        auto* button = new QToolButton;
        button->setDefaultAction(actions[index]);
        button->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        buttons_->addWidget(button, index / 2, index % 2);
    }
}

void ValidationPanel::fitGrid() {
    grid_->horizontalHeader()->setMinimumSectionSize(
        fontMetrics().horizontalAdvance(model_->isCrowded() ? "✕ 170" : "✕ 17 mismatch") + 6);
    // Setting the mode again makes Qt recompute the column widths.
    grid_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    const int rows = std::clamp(model_->rowCount(), 5, 8);
    const QScrollBar* bar = grid_->horizontalScrollBar();
    const int headerHeight =
        std::max(grid_->horizontalHeader()->sizeHint().height(), fontMetrics().height() + 6);
    grid_->setFixedHeight((rows * grid_->verticalHeader()->defaultSectionSize()) + headerHeight +
                          (2 * grid_->frameWidth()) + (bar->maximum() > 0 ? bar->sizeHint().height() : 0));
}

} // namespace kernelscope

#include "moc_validation_panel.cpp"
