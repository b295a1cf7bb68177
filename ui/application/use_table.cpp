#include "application/use_table.hpp"

#include "base/text.hpp"
#include "style/plain_text.hpp"
#include "style/sizes.hpp"

namespace kernelscope {
namespace {

constexpr std::size_t mostListedRows = 1000;
constexpr std::size_t mostListedDispatches = 20;

} // namespace

UseTable::UseTable(const QString& name, std::span<const char* const> titles) {
    setObjectName(name);
    setAccessibleName(titles.front());
    setModel(&model_);
    arrangeAsList(*this);
    setEditTriggers(NoEditTriggers);
    setSelectionMode(SingleSelection);
    model_.setHorizontalHeaderLabels({titles.begin(), titles.end()});
    horizontalHeader()->setMaximumSectionSize(400);
    horizontalHeader()->setResizeContentsPrecision(100);
}

void UseTable::setRows(const std::vector<TimeUse::Row>& rows, const TimeUse& use) {
    rows_.assign(rows.begin(),
                 rows.begin() + static_cast<std::ptrdiff_t>(std::min(rows.size(), mostListedRows)));
    selectionModel()->reset();
    model_.setRowCount(0);
    for (const TimeUse::Row& row : rows_) {
        QList<QStandardItem*> items;
        for (const std::string& cell : cellsOf(row, use)) {
            items.append(new QStandardItem(qt(cell)));
            items.back()->setTextAlignment(Qt::AlignVCenter |
                                           (items.size() == 1 ? Qt::AlignLeft : Qt::AlignRight));
        }
        if (!row.dispatches.empty()) {
            items.back()->setTextAlignment(Qt::AlignVCenter | Qt::AlignLeft);
            items.back()->setText("  " + items.back()->text());
            items.back()->setToolTip(plainToolTip(qt(fmt::to_string(fmt::join(
                std::span(row.dispatches).first(std::min(row.dispatches.size(), mostListedDispatches)),
                "\n")))));
        }
        model_.appendRow(items);
    }
    resizeColumnsToContents();
    for (int column = 0; column < model_.columnCount(); ++column) {
        setColumnWidth(column, columnWidth(column) + space::normal);
    }
}

} // namespace kernelscope
