#pragma once

#include <QEvent>
#include <QHeaderView>
#include <QTableView>

namespace kernelscope {

/// Keeps a table's rows as tall as their text, whatever the text size.
class CompactTable : public QTableView {
public:
    CompactTable() {
        setFrameShape(NoFrame);
        setTabKeyNavigation(false);
        verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
        fitRows();
    }

protected:
    void changeEvent(QEvent* event) override {
        QTableView::changeEvent(event);
        if (event->type() == QEvent::FontChange) {
            fitRows();
        }
    }

private:
    void fitRows() { verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 7); }
};

/// Gives a table striped rows that are selected as a whole.
inline void arrangeAsList(QTableView& table) {
    table.setSelectionBehavior(QAbstractItemView::SelectRows);
    table.setAlternatingRowColors(true);
    table.setShowGrid(false);
    table.setWordWrap(false);
    table.setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table.verticalHeader()->hide();
    table.horizontalHeader()->setHighlightSections(false);
}

} // namespace kernelscope
