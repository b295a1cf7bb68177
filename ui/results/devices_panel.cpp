#include "results/devices_panel.hpp"

#include "style/text_label.hpp"
#include "widgets/layouts.hpp"

#include <QHeaderView>

namespace kernelscope {

DevicesPanel::DevicesPanel(const ShownRows& shown)
    : shown_(shown), chooser_(widgetOf(rowOf({new QLabel("Against"), first_}, space::tight))) {
    view_->setObjectName("deviceTable");
    view_->setAccessibleName("Devices side by side");
    view_->setModel(model_);
    arrangeAsList(*view_);
    view_->setSelectionBehavior(QAbstractItemView::SelectItems);
    view_->setSelectionMode(QAbstractItemView::SingleSelection);
    view_->horizontalHeader()->setStretchLastSection(false);
    view_->horizontalHeader()->setResizeContentsPrecision(100);
    first_->setObjectName("firstDevice");
    first_->setAccessibleName("Against");
    first_->setToolTip("The device that the speed-ups refer to");
    first_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    first_->setMaximumWidth(220);
    setLayout(columnOf({view_}));

    connect(view_, &QTableView::clicked, this, [this](const QModelIndex& index) {
        if (const auto row = model_->resultAt(index)) {
            emit resultClicked(*row);
        } else {
            emit tableChosen();
        }
    });
    connect(first_, &QComboBox::activated, this, [this] {
        pickedLabel_ = first_->currentText();
        rebuild();
        emit tableChosen();
    });
}

void DevicesPanel::refresh() {
    if (builtRevision_ != shown_.revision()) {
        rebuild();
    }
}

const DeviceTable& DevicesPanel::table() {
    refresh();
    return model_->table();
}

void DevicesPanel::rebuild() {
    builtRevision_ = shown_.revision();
    DeviceTable table(shown_);
    const std::vector<DeviceTable::Device>& devices = table.devices();
    first_->clear();
    for (const DeviceTable::Device& device : devices) {
        first_->addItem(qt(device.label));
    }
    // Unless the user has picked one, the first of their own devices comes first.
    int first = first_->findText(pickedLabel_);
    if (first < 0) {
        const auto own = std::ranges::find(devices, false, &DeviceTable::Device::isRecording);
        first = own == devices.end() ? 0 : static_cast<int>(own - devices.begin());
    }
    if (!devices.empty()) {
        first_->setCurrentIndex(first);
        table.putFirst(static_cast<std::size_t>(first));
    }
    model_->setTable(std::move(table));
    view_->resizeColumnsToContents();
    for (int column = 0; column < model_->columnCount({}); ++column) {
        view_->setColumnWidth(column, view_->columnWidth(column) + space::normal);
    }
}

} // namespace kernelscope

#include "moc_devices_panel.cpp"
