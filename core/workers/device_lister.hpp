#pragma once

#include "workers/machine.hpp"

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

/// Lists the devices in a worker, so that a driver that crashes or hangs cannot harm the caller. If one does,
/// each driver is tried in its own worker, and those that fail are left out.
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
    using OnReply = std::function<void(const Reply& reply)>;
    using OnLoss = std::function<void(const std::string& cause)>;

    /// Starts a new worker for a single request.
    void ask(const Request& request, std::chrono::seconds patience, const OnReply& onReply,
             const OnLoss& onLoss);
    void list(std::chrono::seconds patience, const OnLoss& onLoss);
    void tryEachDriver(const std::vector<std::string>& drivers);
    void giveUp(const std::string& cause);

    Route route_;
    std::string host_;
    std::map<const WorkerProcess*, WorkerProcess::Handle> workers_;
    std::map<std::string, std::string> faultsByDriver_;
};

/// Lists the devices of several machines in parallel, and blocks until all have answered. Stops waiting for
/// remote machines once `isCancelled` returns true.
DeviceList listDevices(const std::vector<Route>& routes = {Route()},
                       const std::function<bool()>& isCancelled = {});

} // namespace kernelscope
