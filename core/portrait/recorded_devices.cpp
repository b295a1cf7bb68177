#include "portrait/recorded_devices.hpp"

#include <QFileInfo>

namespace kernelscope {

ResultsFile RecordedDevice::read() const {
    ResultsFile file = readResultsFile(fmt::format(":/devices/{}.csv", name));
    file.summaries = readResultsFile(fmt::format(":/devices/{}.json", name)).summaries;
    return file;
}

const RecordedDevice* recordedDeviceNamed(const std::string& pathOrName) {
    for (const RecordedDevice& device : recordedDevices) {
        if (lowerCase(pathOrName) == device.name && !QFileInfo(QString::fromStdString(pathOrName)).isFile()) {
            return &device;
        }
    }
    return nullptr;
}

ResultsFile readResultsOrRecordedDevice(const std::string& pathOrName) {
    if (const RecordedDevice* device = recordedDeviceNamed(pathOrName)) {
        return device->read();
    }
    return readResultsFile(pathOrName);
}

} // namespace kernelscope
