#pragma once

#include "workers/device_lister.hpp"

#include <QLabel>
#include <QListWidget>

namespace kernelscope {

/// The devices to tick, or what to install when there are none.
class DevicePanel : public QWidget {
    Q_OBJECT

public:
    DevicePanel();

    void setDevices(const DeviceList& found);

    /// Throws NoDeviceError.
    void tick(const std::vector<std::string>& selectors);

    [[nodiscard]] bool lacksOpencl() const { return std::ranges::all_of(devices_, &DeviceInfo::isHost); }
    [[nodiscard]] std::vector<DeviceInfo> ticked() const;

    [[nodiscard]] std::optional<DeviceInfo> firstOpenclDevice() const;
    /// The baseline. It has no name until the devices are listed.
    [[nodiscard]] DeviceInfo host() const { return devices_.empty() ? DeviceInfo() : devices_.back(); }
    /// For a command line: names where they are unique, since numbers change with the drivers.
    [[nodiscard]] std::vector<std::string> selectors() const;

signals:
    void changed();
    void described(const QString& properties);

private:
    void showSummary(int row);

    std::vector<DeviceInfo> devices_;
    QListWidget* list_ = new QListWidget;
    QLabel* summary_;
    QLabel* problem_;
};

} // namespace kernelscope
