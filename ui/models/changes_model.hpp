#pragma once

#include "analysis/changes.hpp"

#include <QAbstractTableModel>

namespace kernelscope {

/// The table that compares two runs, with a row for each job. A Change holds the job's result in the old run
/// (`before`) and in the new one (`after`). One of them is null if only one run has the job.
class ChangesModel : public QAbstractTableModel {
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    /// The results that `changes` point to must stay valid until the next call.
    void setChanges(std::vector<Change> changes);
    [[nodiscard]] const std::vector<Change>& changes() const { return changes_; }

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    std::vector<Change> changes_;
};

} // namespace kernelscope
