#include "workers/device_surveyor.hpp"

namespace kernelscope {

void DeviceSurveyor::start(const std::vector<DeviceInfo>& devices, std::string command) {
    waiting_.assign(devices.begin(), devices.end());
    command_ = std::move(command);
    machines_ = Machine::takeOver(devices);
    surveyNext();
}

void DeviceSurveyor::cancel() {
    if (isRunning()) {
        waiting_.clear();
        surveyNext();
    }
}

void DeviceSurveyor::moveOn() {
    waiting_.pop_front();
    surveyNext();
}

void DeviceSurveyor::surveyNext() {
    worker_.reset();
    if (waiting_.empty()) {
        machines_.reset();
        emit finished();
        return;
    }
    worker_ = WorkerProcess::start(waiting_.front().route);
    connect(worker_.get(), &WorkerProcess::replied, this, [this](const Reply& reply) {
        if (std::holds_alternative<reply::Done>(reply)) {
            worker_->send(request::Survey{});
        } else if (const auto* measured = std::get_if<reply::Rates>(&reply)) {
            RunRecord summary = RunRecord::of(waiting_.front(), command_);
            summary.host = worker_->host();
            summary.rates = measured->rates;
            emit surveyed(std::make_shared<RunRecord>(std::move(summary)));
            moveOn();
        }
    });
    connect(worker_.get(), &WorkerProcess::lost, this, [this](Status, const std::string& cause) {
        emit failed(Diagnostic::of("{} could not be measured: {}", waiting_.front().label(), cause));
        moveOn();
    });
    worker_->send(request::OpenDevice::of(waiting_.front()));
}

} // namespace kernelscope

#include "moc_device_surveyor.cpp"
