#include "workers/device_lister.hpp"

#include <QEventLoop>

namespace kernelscope {

void DeviceLister::start() {
    worker_ = WorkerProcess::start();
    connect(worker_.get(), &WorkerProcess::replied, this, [this](const Reply& reply) {
        if (const auto* answer = std::get_if<reply::Devices>(&reply)) {
            worker_.reset();
            emit listed(answer->devices,
                        std::ranges::all_of(answer->devices, &DeviceInfo::isHost) ? noDriverAdvice : "");
        }
    });
    connect(worker_.get(), &WorkerProcess::lost, this, [this](Status, const std::string& cause) {
        worker_.reset();
        emit listed({}, "The devices could not be listed: " + cause);
    });
    worker_->send(request::ListDevices{});
}

std::vector<DeviceInfo> listDevices() {
    std::vector<DeviceInfo> found;
    std::string failure;
    QEventLoop loop;
    DeviceLister lister;
    QObject::connect(&lister, &DeviceLister::listed, &loop,
                     [&](const std::vector<DeviceInfo>& devices, const std::string& problem) {
                         found = devices;
                         failure = problem;
                         loop.quit();
                     });
    lister.start();
    loop.exec();
    if (found.empty()) {
        throw NoDeviceError("{}", failure);
    }
    return found;
}

} // namespace kernelscope
