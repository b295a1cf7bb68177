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

    /// Copies the selected rows to the clipboard as tab-separated text, or all shown rows if none is
    /// selected.
    void copy() const;
    void focusFilter() const;
    /// Brings the row into view, even if the filter was hiding it.
    void select(std::size_t row);

    [[nodiscard]] QSize sizeHint() const override { return {600, 160}; }

signals:
    void resultClicked(std::size_t row);

private:
    void showCount();
    void placeHost();
    void widenColumns();

    const ResultsModel& results_;
    WordFilter* shown_;
    QLineEdit* filter_ = new QLineEdit;
    QLabel* count_ = new QLabel;
    QTableView* table_ = new QTableView;
    std::size_t fittedRows_ = 0;
};

} // namespace kernelscope
