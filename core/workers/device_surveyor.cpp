#include "workers/device_surveyor.hpp"

namespace kernelscope {

void DeviceSurveyor::start(const std::vector<DeviceInfo>& devices, std::string command) {
    waiting_.assign(devices.begin(), devices.end());
    command_ = std::move(command);
    // Keeps each remote machine's login or allocation open until the whole survey has ended.
    machinesHold_ = Machine::takeOver(devices);
    surveyNext();
}

void DeviceSurveyor::cancel() {
    if (isRunning()) {
        waiting_.clear();
        surveyNext();
    }
}

void DeviceSurveyor::finishCurrentDevice() {
    waiting_.pop_front();
    surveyNext();
}

void DeviceSurveyor::surveyNext() {
    worker_.reset();
    if (waiting_.empty()) {
        machinesHold_.reset();
        emit finished();
        return;
    }
    const DeviceInfo device = waiting_.front();
    WorkerClient& worker = worker_.emplace(device.route, [this, device](const WorkerLoss& loss) {
        emit failed(Diagnostic::of("{} could not be measured: {}", device.label(), loss.cause));
        finishCurrentDevice();
    });
    worker.ask(query::OpenDevice::of(device));
    worker.ask(query::Survey{}, [this, device, &worker](const reply::Rates& measured) {
        RunRecord summary = RunRecord::of(device, command_);
        summary.host = worker.host();
        summary.rates = measured.rates;
        emit surveyed(std::make_shared<RunRecord>(std::move(summary)));
        finishCurrentDevice();
    });
}

} // namespace kernelscope

#include "moc_device_surveyor.cpp"
