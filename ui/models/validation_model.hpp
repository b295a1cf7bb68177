#pragma once

#include "analysis/tally.hpp"
#include "models/shown_runs.hpp"

#include <QAbstractTableModel>

namespace kernelscope {

/// A grid with a row for each case and a column for each device. A cell sums up each job's latest result.
class ValidationModel : public QAbstractTableModel {
    Q_OBJECT

public:
    ValidationModel(const ShownRuns& runs, QObject* parent);

    [[nodiscard]] const Tally& tallyAt(const QModelIndex& index) const { return cellAt(index).tally; }
    /// The cell's case and device, such as "scan on NVIDIA H100".
    [[nodiscard]] QString subjectOf(const QModelIndex& index) const;
    /// A text with the message of each of the cell's jobs that has one, failures first.
    [[nodiscard]] QString explain(const QModelIndex& index) const;

    /// True if there are too many devices to fit the status name in each cell.
    [[nodiscard]] bool isCrowded() const { return devices_.size() > 2; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Cell {
        Tally tally;
        std::vector<std::size_t> rowsWithMessage;
    };

    void refresh();
    [[nodiscard]] const Cell& cellAt(const QModelIndex& index) const;

    /// Only the rows that the page shows, not all results.
    const ShownRows& results_;
    std::vector<std::string> cases_;
    std::vector<std::string> devices_;
    /// Shortened forms of `devices_`, for the headings of the columns.
    std::vector<std::string> shortDevices_;
    /// Row by row, so the cells of one case are adjacent.
    std::vector<Cell> cells_;
};

} // namespace kernelscope
