#include "application/comparison_table.hpp"

#include "answers/comparison_report.hpp"
#include "style/plain_text.hpp"
#include "style/sizes.hpp"
#include "style/theme.hpp"

namespace kernelscope {

ComparisonTable::ComparisonTable() {
    setObjectName("recordingChanges");
    setAccessibleName("Changes");
    setModel(&model_);
    arrangeAsList(*this);
    setEditTriggers(NoEditTriggers);
    horizontalHeader()->setMaximumSectionSize(400);
    horizontalHeader()->setResizeContentsPrecision(100);
}

void ComparisonTable::setComparison(const RecordingComparison& comparison) {
    const Table& table = comparison.report.tables.front();
    model_.clear();
    QStringList titles;
    for (const Table::Column& column : table.columns) {
        titles << qt(column.title);
    }
    model_.setHorizontalHeaderLabels(titles);
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        QList<QStandardItem*> items;
        for (std::size_t column = 0; column < table.columns.size(); ++column) {
            const bool isNumber = table.columns[column].content == Table::Content::Numbers;
            items << new QStandardItem(qt(table.rows[row].cells.at(column)));
            items.back()->setTextAlignment(Qt::AlignVCenter | (isNumber ? Qt::AlignRight : Qt::AlignLeft));
        }
        const Tone tone = toneOf(comparison.changes.at(row));
        items.front()->setText(toneSymbol(tone) + ' ' + items.front()->text());
        items.front()->setForeground(toneColour(tone, palette()));
        model_.appendRow(items);
    }
    resizeColumnsToContents();
    for (int column = 0; column < model_.columnCount(); ++column) {
        setColumnWidth(column, columnWidth(column) + space::normal);
    }
}

} // namespace kernelscope
