#pragma once

#include "models/device_table_model.hpp"
#include "style/list_table.hpp"

#include <QComboBox>

namespace kernelscope {

/// The Devices tab, which sets the shown rows' devices side by side.
class DevicesPanel : public QWidget {
    Q_OBJECT

public:
    explicit DevicesPanel(const ShownRows& shown);

    /// Brings the table up to date, if the shown rows have changed.
    void refresh();
    /// The table as it is shown, with the chosen device first.
    [[nodiscard]] const DeviceTable& table();
    /// The list that chooses the device which the others are measured against. The owner places it.
    [[nodiscard]] QWidget* chooser() const { return chooser_; }

signals:
    void resultClicked(std::size_t row);
    /// The user has turned to the table as a whole: by choosing another first device, or by a click on a cell
    /// without a result.
    void tableChosen();

private:
    void rebuild();

    const ShownRows& shown_;
    DeviceTableModel* model_ = new DeviceTableModel(this);
    QTableView* view_ = new CompactTable;
    QComboBox* first_ = new QComboBox;
    QWidget* chooser_;
    QString pickedLabel_; ///< Of the device that the user has put first.
    std::optional<std::uint64_t> builtRevision_;
};

} // namespace kernelscope
