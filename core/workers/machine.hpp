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
    /// The link has come up. Emitted only if `waiting` was emitted before.
    void arrived(const std::string& text);
    void warned(const std::string& warning);
    /// The link has come up, and `trouble` is empty; or it has failed, and `trouble` says why.
    void linkChanged(const kernelscope::Route& route, const std::string& trouble);
};

/// A remote machine, reached by running its launcher once. The launcher starts a relay worker, which starts
/// the workers that run jobs. One login or allocation thus serves them all, and survives a kernel crash. The
/// connection to the relay is called the link. A launcher is a command prefix, such as "ssh gpu1".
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
    enum class WorkerPlace : std::uint8_t { SamePathAsHere, OnThePath };

    /// Runs the launcher, which brings the link up.
    void launch(WorkerPlace place);
    void endHold();
    void dropLinkIfUnused();
    /// Tells the user that the link is not up yet, with the launcher's last line of errors. It repeats no
    /// report.
    void reportWaiting();
    void handleLinkUp();
    void send(const query::Relay& message);
    /// Passes a message from the relay on to the connection that it is for.
    void deliver(const Reply& reply);
    /// Whether the launcher ended because the worker program was not found. `cause` describes how it ended.
    [[nodiscard]] bool isWorkerMissing(const std::string& cause) const;
    [[nodiscard]] std::string describeLoss(const std::string& cause) const;
    /// Launches again if the worker may still be found on the PATH. Otherwise it ends every connection.
    void handleLinkLoss(const std::string& cause, WorkerPlace place);
    void dropLink();

    Route route_;
    WorkerProcess::Handle link_;            ///< The relay worker. Null while the link is down.
    ProcessConnection* launcher_ = nullptr; ///< The link's connection.
    bool isUp_ = false;                     ///< The relay has sent its Hello.
    std::string lastReport_;                ///< The text last emitted as `waiting`, if any.
    std::vector<query::Relay> unsent_;      ///< Messages that wait for the link to come up.
    std::map<std::uint64_t, RelayedConnection*> connections_; ///< By the number that the relay knows them by.
    std::uint64_t lastConnectionNumber_ = 0;
    std::size_t holds_ = 0;
    QTimer untilReport_; ///< Delays the first report of a wait, so that a quick login gives none.
    QTimer untilDrop_;   ///< Started when the last Hold goes.
    QTimer reservation_; ///< Active while the machine is reserved.
};

} // namespace kernelscope
