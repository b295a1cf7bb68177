#include "application/use_table.hpp"

#include "base/text.hpp"
#include "style/plain_text.hpp"
#include "style/sizes.hpp"

namespace kernelscope {
namespace {

constexpr std::size_t mostListedRows = 1000;
constexpr std::size_t mostListedDispatches = 20; ///< In the tool tip of a kernel's last cell.

/// The cells of one row. The name is aligned to the left, and the numbers to the right. For a kernel, the
/// last cell holds its dispatches, which are text too.
QList<QStandardItem*> itemsOf(const TimeUse::Row& row, const TimeUse& use) {
    QList<QStandardItem*> items;
    for (const std::string& cell : cellsOf(row, use)) {
        auto* item = new QStandardItem(qt(cell));
        item->setTextAlignment(Qt::AlignVCenter | Qt::AlignRight);
        items.append(item);
    }
    items.front()->setTextAlignment(Qt::AlignVCenter | Qt::AlignLeft);
    if (!row.dispatches.empty()) {
        const auto listed =
            std::span(row.dispatches).first(std::min(row.dispatches.size(), mostListedDispatches));
        QStandardItem* last = items.back();
        last->setTextAlignment(Qt::AlignVCenter | Qt::AlignLeft);
        // The spaces set it off from the right-aligned number before it.
        last->setText("  " + last->text());
        last->setToolTip(plainToolTip(qt(fmt::format("{}", fmt::join(listed, "\n")))));
    }
    return items;
}

} // namespace

UseTable::UseTable(const QString& name, std::span<const char* const> titles) {
    setObjectName(name);
    setAccessibleName(titles.front());
    setModel(&model_);
    arrangeAsList(*this);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(SingleSelection);
    model_.setHorizontalHeaderLabels({titles.begin(), titles.end()});
    constexpr int widestColumnPixels = 400;
    constexpr int rowsMeasuredForWidth = 100;
    horizontalHeader()->setMaximumSectionSize(widestColumnPixels);
    horizontalHeader()->setResizeContentsPrecision(rowsMeasuredForWidth);
}

void UseTable::setRows(const std::vector<TimeUse::Row>& rows, const TimeUse& use,
                       const OpenedRecording& opened) {
    rows_.assign(rows.begin(),
                 rows.begin() + static_cast<std::ptrdiff_t>(std::min(rows.size(), mostListedRows)));
    selectionModel()->reset();
    model_.setRowCount(0);
    for (const TimeUse::Row& row : rows_) {
        const QList<QStandardItem*> items = itemsOf(row, use);
        if (row.kind == ksr::Kind::Launch) {
            // This is the key to the timeline's colours.
            items.front()->setData(colourOfKernel(opened.ranks.at(row.kernel), palette()),
                                   Qt::DecorationRole);
        }
        model_.appendRow(items);
    }
    resizeColumnsToContents();
    for (int column = 0; column < model_.columnCount(); ++column) {
        setColumnWidth(column, columnWidth(column) + space::normal);
    }
}

} // namespace kernelscope
