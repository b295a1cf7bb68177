#pragma once

#include "workers/worker_process.hpp"

#include <vector>

namespace kernelscope {

/// Asks a worker for the devices, so that a driver that crashes or hangs on the way cannot harm the caller.
class DeviceLister : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    void start();

signals:
    /// The host baseline comes last. `problem` says why there is no other device.
    void listed(const std::vector<kernelscope::DeviceInfo>& devices, const std::string& problem);

private:
    WorkerProcess::Handle worker_;
};

/// The same, waiting for the answer. Throws NoDeviceError if there is none.
std::vector<DeviceInfo> listDevices();

} // namespace kernelscope
