#pragma once

#include "models/rows_model.hpp"
#include "style/list_table.hpp"
#include "style/text_label.hpp"

#include <QLineEdit>

namespace kernelscope {

/// A table of the shown runs' rows, below a filter that applies to the plots too. A "row" is a result's index
/// among all results, and a "line" is its position in the sorted table.
class ResultsTable : public QWidget {
    Q_OBJECT

public:
    explicit ResultsTable(ShownRuns& runs);

    /// Copies the selected rows to the clipboard as tab-separated text, or all shown rows if none is
    /// selected.
    void copy() const;
    /// The filter and the count of rows. They lie above the table, unless the caller puts them elsewhere.
    [[nodiscard]] QWidget* filterBar() const { return filterBar_; }
    void focusFilter() const;
    void clearFilter() const { filter_->clear(); }
    void select(std::optional<std::size_t> row);

signals:
    void resultClicked(std::size_t row);

private:
    void refresh();
    /// Highlights the line of `row_` and scrolls to it, without emitting resultClicked().
    void showSelection();
    void placeColumns();
    void widenColumns();

    const ShownRuns& runs_;
    RowsModel* model_;
    QLineEdit* filter_ = new QLineEdit;
    QLabel* count_ = remark({}, "rowCount");
    QWidget* filterBar_;
    QTableView* table_ = new CompactTable;
    QTimer typingPause_;
    std::optional<std::size_t> row_;
    bool isSelecting_ = false; ///< The selection is being changed by select(), and not by the user.
    int fittedRows_ = 0;       ///< How many rows the columns have been widened for.
    int scrollEnd_ = 0;        ///< The vertical scroll bar's maximum at its last change of range.
};

} // namespace kernelscope
