#include "benchmark/compare_devices_dialog.hpp"

#include "style/text_label.hpp"
#include "widgets/layouts.hpp"

#include <QDialogButtonBox>
#include <QPushButton>

namespace kernelscope {

CompareDevicesDialog::CompareDevicesDialog(const DeviceModel& model, QWidget* parent) : QDialog(parent) {
    setObjectName("compareDevicesDialog");
    setWindowTitle("Compare devices");
    setAttribute(Qt::WA_DeleteOnClose);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QPushButton* compare = buttons->button(QDialogButtonBox::Ok);
    compare->setText("Compare");
    QBoxLayout* column =
        columnOf({remark("Tick two or more. Five kernels are timed and checked on each of your "
                         "devices, which takes ten to twenty seconds for each."),
                  heading("Your devices")});
    const auto addBox = [&](QString title) {
        auto* box = new QCheckBox(title.replace('&', "&&")); // A single & would mark a shortcut.
        column->addWidget(box);
        connect(box, &QCheckBox::toggled, this, [this, compare] { compare->setEnabled(tickedCount() > 1); });
        return box;
    };
    for (const DeviceInfo& device : model.usable()) {
        QString title = shortNameOf(device);
        if (model.hasSeveralMachines()) {
            title += " on " + qt(device.host);
        }
        deviceBoxes_.emplace_back(device, addBox(title + " · " + gistOf(device)));
    }
    column->addWidget(heading("Recordings that come with KernelScope"));
    for (const RecordedDevice& device : recordedDevices) {
        recordingBoxes_.emplace_back(&device, addBox(device.title));
    }
    column->addWidget(buttons);
    column->setContentsMargins(space::wide, space::wide, space::wide, space::wide);
    setLayout(column);
    setMinimumWidth(28 * fontMetrics().height());
    tickDefaults(model);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

// Starts from the devices that are ticked in the window. While those are fewer than two, it adds further
// OpenCL devices, and then the recordings.
void CompareDevicesDialog::tickDefaults(const DeviceModel& model) {
    for (const DeviceInfo& ticked : model.ticked()) {
        for (const auto& [device, box] : deviceBoxes_) {
            if (device.isSameAs(ticked)) {
                box->setChecked(true);
            }
        }
    }
    for (const auto& [device, box] : deviceBoxes_) {
        if (tickedCount() < 2 && !device.isHost && !device.isSimulator() && !device.isSoftwareGpu()) {
            box->setChecked(true);
        }
    }
    for (const auto& [device, box] : recordingBoxes_) {
        if (tickedCount() < 2) {
            box->setChecked(true);
        }
    }
}

std::vector<DeviceInfo> CompareDevicesDialog::devices() const {
    std::vector<DeviceInfo> ticked;
    for (const auto& [device, box] : deviceBoxes_) {
        if (box->isChecked()) {
            ticked.push_back(device);
        }
    }
    return ticked;
}

std::vector<const RecordedDevice*> CompareDevicesDialog::recordings() const {
    std::vector<const RecordedDevice*> ticked;
    for (const auto& [device, box] : recordingBoxes_) {
        if (box->isChecked()) {
            ticked.push_back(device);
        }
    }
    return ticked;
}

} // namespace kernelscope
