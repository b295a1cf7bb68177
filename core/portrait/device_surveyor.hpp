#pragma once

#include "portrait/probe_schedule.hpp"
#include "runs/run_options.hpp"
#include "workers/machine.hpp"
#include "workers/worker_client.hpp"

namespace kernelscope {

/// The command line that surveys the devices of `options`.
std::string surveyCommandOf(const RunOptions& options, SurveyScope scope);

/// Measures devices, one at a time: first the copy rate and the launch times, then the probes, and last the
/// transfers. The result is the device's summary: a RunRecord that describes the device, and holds its rates
/// and any portrait. A probe that crashes its worker costs only its own point.
class DeviceSurveyor : public QObject {
    Q_OBJECT

public:
    using QObject::QObject;

    /// `command` is the command line that repeats the survey. It is stored with the summaries.
    void start(const std::vector<DeviceInfo>& devices, SurveyScope scope, std::string command);
    /// The device that is being measured gets no summary.
    void cancel();
    [[nodiscard]] bool isRunning() const { return !waiting_.empty(); }

signals:
    /// `done` and `total` count the steps for the current device, and `activity` names the one that starts.
    void progressed(std::size_t done, std::size_t total, const std::string& activity);
    void surveyed(const std::shared_ptr<const kernelscope::RunRecord>& summary);
    /// A device could not be measured at all, or one of its probes has failed.
    void failed(const kernelscope::Diagnostic& error);
    void finished();

private:
    /// The state of the device that is being measured.
    struct Survey {
        RunRecord summary;
        ProbeSchedule probes;
        std::deque<std::uint64_t> transferSizes; ///< Those that are still to be timed.
        DevicePortrait transfers;
        std::size_t stepCount = 0;

        [[nodiscard]] std::size_t remainingSteps() const {
            return probes.remainingPoints() + transferSizes.size();
        }
    };

    /// Begins with the first waiting device, or emits `finished` if there is none.
    void surveyNextDevice();
    /// Returns the current device's worker, and starts one if the last has been lost.
    WorkerClient& worker();
    /// Asks for the next probe or transfer, or finishes the device.
    void takeNextStep();
    void announce(const std::string& activity);
    /// Adds the four points of the first waiting size. Without `rates`, they get the loss as their status.
    void addTransfers(const DeviceRates& rates, const WorkerLoss& loss = {Status::Passed});
    void handleLoss(const WorkerLoss& loss);
    void finishDevice();

    std::deque<DeviceInfo> waiting_; ///< The first one is being measured.
    SurveyScope scope_ = SurveyScope::Limits;
    std::string command_;
    Machine::Hold machinesHold_;
    std::optional<WorkerClient> worker_;
    std::unique_ptr<Survey> survey_; ///< Null until the device has given its copy rate.
};

} // namespace kernelscope
