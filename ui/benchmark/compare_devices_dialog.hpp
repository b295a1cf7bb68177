#pragma once

#include "models/device_model.hpp"
#include "portrait/recorded_devices.hpp"

#include <QCheckBox>
#include <QDialog>

namespace kernelscope {

/// Asks which devices to set side by side. It starts with two or more ticked, so that Enter is enough.
class CompareDevicesDialog : public QDialog {
public:
    CompareDevicesDialog(const DeviceModel& model, QWidget* parent);

    [[nodiscard]] std::vector<DeviceInfo> devices() const;
    [[nodiscard]] std::vector<const RecordedDevice*> recordings() const;

private:
    void tickDefaults(const DeviceModel& model);
    [[nodiscard]] std::size_t tickedCount() const { return devices().size() + recordings().size(); }

    std::vector<std::pair<DeviceInfo, QCheckBox*>> deviceBoxes_;
    std::vector<std::pair<const RecordedDevice*, QCheckBox*>> recordingBoxes_;
};

} // namespace kernelscope
