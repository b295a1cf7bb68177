#pragma once

#include "workers/machine.hpp"
#include "workers/worker_client.hpp"

#include <deque>

namespace kernelscope {

/// Measures each device's rates, such as those of copies, transfers and launches, one device at a time. The
/// result is the device's summary: a RunRecord that describes the device and holds the rates.
class DeviceSurveyor : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// `command` is the command line that repeats the survey. It is stored with the summaries.
    void start(const std::vector<DeviceInfo>& devices, std::string command);
    void cancel();
    [[nodiscard]] bool isRunning() const { return !waiting_.empty(); }

signals:
    void surveyed(const std::shared_ptr<const kernelscope::RunRecord>& summary);
    void failed(const kernelscope::Diagnostic& error);
    void finished();

private:
    /// Starts a new worker for the first waiting device, or emits `finished` if there is none.
    void surveyNext();
    void finishCurrentDevice();

    std::deque<DeviceInfo> waiting_; ///< The first one is being measured.
    std::string command_;
    Machine::Hold machinesHold_;
    std::optional<WorkerClient> worker_;
};

} // namespace kernelscope
