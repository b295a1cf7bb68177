#pragma once

#include "models/rows_model.hpp"
#include "style/list_table.hpp"
#include "style/text_label.hpp"

#include <QLineEdit>

namespace kernelscope {

/// The shown runs' rows, with the filter that the plots follow too.
class ResultsTable : public QWidget {
    Q_OBJECT

public:
    explicit ResultsTable(ShownRuns& runs);

    /// Copies the selected rows to the clipboard as tab-separated text, or all shown rows if none is
    /// selected.
    void copy() const;
    void focusFilter() const;
    void clearFilter() const { filter_->clear(); }
    void select(std::optional<std::size_t> row);

signals:
    void resultClicked(std::size_t row);

private:
    void refresh();
    void showSelection();
    void placeHost();
    void widenColumns();

    const ShownRuns& runs_;
    RowsModel* model_;
    QLineEdit* filter_ = new QLineEdit;
    QLabel* count_ = remark({}, "rowCount");
    QTableView* table_ = new CompactTable;
    QTimer typingPause_;
    std::optional<std::size_t> row_;
    bool isSelecting_ = false; ///< The selection is being changed by select(), and not by the user.
    int fittedRows_ = 0;       ///< How many rows the columns have been widened for.
    int scrollEnd_ = 0;        ///< The vertical scroll bar's maximum at its last change of range.
};

} // namespace kernelscope
