#pragma once

#include "analysis/device_table.hpp"

#include <QAbstractTableModel>

namespace kernelscope {

/// A DeviceTable for a view. The geometric means come first here, so that they are in sight.
class DeviceTableModel : public QAbstractTableModel {
public:
    using QAbstractTableModel::QAbstractTableModel;

    void setTable(DeviceTable table);
    [[nodiscard]] const DeviceTable& table() const { return table_; }
    /// The result behind a cell, if there is one.
    [[nodiscard]] std::optional<std::size_t> resultAt(const QModelIndex& index) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    /// Null in the first row and the first column.
    [[nodiscard]] const DeviceTable::Cell* cellAt(const QModelIndex& index) const;
    [[nodiscard]] std::string textAt(const QModelIndex& index) const;

    DeviceTable table_;
};

} // namespace kernelscope
