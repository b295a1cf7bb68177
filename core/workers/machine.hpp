#pragma once

#include "workers/worker_process.hpp"

namespace kernelscope {

/// Status messages about remote machines, for display to the user. The whole program shares one instance.
class MachineNews : public QObject {
    Q_OBJECT

public:
    static MachineNews& instance();

signals:
    /// Emitted while a login or a cluster's queue is pending, and again on new output from the launcher.
    void waiting(const std::string& text);
    void arrived(const std::string& text);
    void warned(const std::string& warning);
    /// `trouble` is empty when the link has come up.
    void linkChanged(const kernelscope::Route& route, const std::string& trouble);
};

/// A remote machine, reached by running its launcher once. The launcher starts a relay worker, which starts
/// the workers that run jobs. One login or allocation thus serves them all, and survives a kernel crash.
class Machine : public QObject {
    Q_OBJECT

public:
    /// The link stays up while any Hold exists, and for a short time afterwards.
    using Hold = std::shared_ptr<void>;

    /// Returns the route's Machine, which lives as long as the application.
    static Machine& of(const Route& route);

    /// Connects to a new worker. Runs the launcher first if the link is down.
    Connection::Handle openConnection();

    Hold hold();

    /// Keeps the link up for a few minutes, to cover the time between listing devices and starting a run.
    void reserve();

    /// Holds the machines of the given devices, and ends their reservations.
    static Hold takeOver(std::span<const DeviceInfo> devices);

    /// Ends the reservations of the devices' machines. Call it when no run will follow.
    static void release(std::span<const DeviceInfo> devices) { takeOver(devices).reset(); }

private:
    class RelayedConnection;

    explicit Machine(Route route);

    /// Where the launcher looks for the worker, unless the route gives its path.
    enum class WorkerPlace : std::uint8_t { AsOnThisMachine, OnThePath };

    void launch(WorkerPlace place);
    void endHold();
    void dropLinkIfUnused();
    void reportWaiting();
    void handleLinkUp();
    void send(const query::Relay& message);
    void deliver(const Reply& reply);
    [[nodiscard]] bool isWorkerMissing(const std::string& cause) const;
    [[nodiscard]] std::string describeLoss(const std::string& cause) const;
    void handleLinkLoss(const std::string& cause, WorkerPlace place);
    void dropLink();

    Route route_;
    WorkerProcess::Handle link_;            ///< The relay worker. Null while the link is down.
    ProcessConnection* launcher_ = nullptr; ///< The link's connection.
    bool isUp_ = false;                     ///< The relay has greeted us.
    std::string lastReport_;                ///< Empty unless users were told of a wait.
    std::vector<query::Relay> unsent_;      ///< Messages that wait for the link to come up.
    std::map<std::uint64_t, RelayedConnection*> connections_;
    std::uint64_t lastConnection_ = 0;
    std::size_t holds_ = 0;
    QTimer untilReport_;
    QTimer untilDrop_;
    QTimer reservation_;
};

} // namespace kernelscope
