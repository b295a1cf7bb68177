#pragma once

#include "models/results_model.hpp"

#include <QLabel>
#include <QLineEdit>
#include <QTableView>

namespace kernelscope {

class WordFilter;

/// Every row, sortable and filterable.
class ResultsTable : public QWidget {
    Q_OBJECT

public:
    explicit ResultsTable(ResultsModel& results);

    /// The selected rows, or all that are shown, as text that a spreadsheet takes.
    void copy() const;
    void focusFilter() const;

    [[nodiscard]] QSize sizeHint() const override { return {600, 175}; }

signals:
    void resultClicked(const kernelscope::Result& row);

private:
    void showCount();
    void widenColumns();

    const ResultsModel& results_;
    WordFilter* shown_;
    QLineEdit* filter_ = new QLineEdit;
    QLabel* count_ = new QLabel;
    QTableView* table_ = new QTableView;
    std::size_t measuredRows_ = 0;
};

} // namespace kernelscope
