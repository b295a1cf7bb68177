#pragma once

#include "workers/machine.hpp"
#include "workers/worker_client.hpp"

#include <map>
#include <vector>

namespace kernelscope {

struct DeviceList {
    std::vector<DeviceInfo> devices;   ///< The host baseline comes last. Empty if no worker could be asked.
    std::vector<std::string> warnings; ///< What was left out, and why.

    [[nodiscard]] bool hasOpencl() const { return !std::ranges::all_of(devices, &DeviceInfo::isHost); }

    void add(const DeviceList& other) {
        devices.insert(devices.end(), other.devices.begin(), other.devices.end());
        warnings.insert(warnings.end(), other.warnings.begin(), other.warnings.end());
    }

    /// The warnings, and what to do if there is no OpenCL device.
    [[nodiscard]] std::string problem() const;
};

/// Lists the devices in a worker, so that a driver that crashes or hangs cannot harm the caller. If that
/// worker fails, each driver is tried in a worker of its own, and a last worker lists the devices without the
/// drivers that failed.
class DeviceLister : public QObject {
    Q_OBJECT

public:
    explicit DeviceLister(Route route) : route_(std::move(route)) {}

    void start();

    /// Stops waiting for a remote machine. `listed` is still emitted.
    void cancel();

signals:
    void listed(const kernelscope::DeviceList& list);

private:
    using OnFailure = std::function<void(const std::string& cause)>;

    /// Starts a new worker for a single query. If the whole machine is lost, it gives up the listing and does
    /// not call `onFailure`.
    template <typename Asked>
    void askNewWorker(const Asked& query, std::chrono::seconds timeLimit,
                      const std::function<void(const typename Asked::Answer&)>& onReply,
                      const OnFailure& onFailure);
    /// Asks for the devices of all drivers that are not in `faultsByDriver_`, and publishes them.
    void listWithoutFaultyDrivers(std::chrono::seconds timeLimit, const OnFailure& onFailure);
    /// Emits `listed`. It also reserves a remote machine, so that its link is still up when a run starts.
    void publish(const reply::Devices& found);
    // The next three are the steps after the first listing has failed, in their order.
    void findFaultyDrivers();
    void tryEachDriver(const std::vector<std::string>& drivers);
    void listIfAllDriversAreTried();

    /// Ends all workers, and emits `listed` with no devices and with `cause` as the warning.
    void giveUp(const std::string& cause);

    Route route_;
    std::string host_;                              ///< The host name that the latest worker reported.
    std::map<std::uint64_t, WorkerClient> workers_; ///< Those that have yet to reply, by serial number.
    std::uint64_t workersStarted_ = 0;
    std::map<std::string, std::string> faultsByDriver_; ///< Why each faulty driver failed.
};

/// Lists the devices of several machines in parallel, and blocks until all have answered. Stops waiting for
/// remote machines once `isCancelled` returns true.
DeviceList listDevices(const std::vector<Route>& routes = {Route()},
                       const std::function<bool()>& isCancelled = {});

} // namespace kernelscope
