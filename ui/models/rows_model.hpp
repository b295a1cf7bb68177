#pragma once

#include "formats/result_columns.hpp"
#include "models/shown_runs.hpp"

#include <QAbstractTableModel>

namespace kernelscope {

/// The results that a page shows, as a sortable table. A "row" is a result, by its index among all results.
/// A "line" is a position in this table, and a "section" is Qt's word for a column's position.
class RowsModel : public QAbstractTableModel {
    Q_OBJECT

public:
    RowsModel(const ShownRuns& runs, QObject* parent);

    [[nodiscard]] const Column& columnAt(int section) const {
        return *columns_.at(static_cast<std::size_t>(section));
    }
    /// Converts between a line of the table and the index of its row in the results.
    [[nodiscard]] std::size_t rowAt(int line) const { return rowByLine_.at(static_cast<std::size_t>(line)); }
    [[nodiscard]] std::optional<int> lineOf(std::size_t row) const;
    [[nodiscard]] bool isSorted() const { return sortColumn_ >= 0; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;
    void sort(int section, Qt::SortOrder order) override;

private:
    /// Updates the table after the shown rows have changed. See ShownRuns::rowsChanged().
    void updateRows(bool areAppended);

    const ShownRows& shown_;
    std::vector<const Column*> columns_;
    std::vector<std::size_t> rowByLine_; ///< For each line of the table, its row's index in the results.
    int sortColumn_ = -1;                ///< -1 while the table is not sorted.
    Qt::SortOrder sortOrder_ = Qt::AscendingOrder;
};

} // namespace kernelscope
