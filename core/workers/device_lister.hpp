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

/// Asks a worker for the devices, so that a driver that crashes or hangs on the way cannot harm the caller.
/// If one does, each driver is tried in a worker of its own, and the list is made without those that fail.
class DeviceLister : public QObject {
    Q_OBJECT

public:
    explicit DeviceLister(Route route) : route_(std::move(route)) {}

    void start();

    /// Ends a wait for another machine. `listed` follows.
    void cancel();

signals:
    void listed(const kernelscope::DeviceList& list);

private:
    using OnReply = std::function<void(const Reply& reply)>;
    using OnLoss = std::function<void(const std::string& cause)>;

    /// A new worker for one request.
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

/// The same for several machines at once, waiting for all answers. It cancels as soon as `isCancelled`.
DeviceList listDevices(const std::vector<Route>& routes = {Route()},
                       const std::function<bool()>& isCancelled = {});

} // namespace kernelscope
