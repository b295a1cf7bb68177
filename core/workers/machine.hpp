#pragma once

#include "workers/worker_process.hpp"

namespace kernelscope {

/// What users should hear of their machines, whichever part of the program is using them.
class MachineNews : public QObject {
    Q_OBJECT

public:
    static MachineNews& instance();

signals:
    /// A login or a queue takes its time. It comes again with each word from the launcher.
    void waiting(const std::string& text);
    void arrived(const std::string& text);
    void warned(const std::string& warning);
    /// `trouble` is empty when the link has come up.
    void linkChanged(const kernelscope::Route& route, const std::string& trouble);
};

/// Another machine, behind one run of its launcher. The worker that this starts is a relay for those that do
/// the work, so that one login or one allocation serves them all, and outlasts a kernel that crashes.
class Machine : public QObject {
    Q_OBJECT

public:
    /// The link stays for as long as one of these exists, and a little longer.
    using Hold = std::shared_ptr<void>;

    /// It lasts as long as the application.
    static Machine& of(const Route& route);

    /// To a new worker. It runs the launcher if the link is down.
    Connection::Handle openConnection();

    Hold hold();

    /// Keeps the link for some minutes, from listing the devices until work begins.
    void reserve();

    /// Holds the machines of the given devices, and ends their reservations.
    static Hold takeOver(std::span<const DeviceInfo> devices);

    /// Ends their reservations, since no work will follow.
    static void release(std::span<const DeviceInfo> devices) { takeOver(devices).reset(); }

private:
    class RelayedConnection;

    explicit Machine(Route route);

    void launch(bool searchesPath);
    void reportWaiting();
    void arrive();
    void send(const request::Relay& message);
    void deliver(const Reply& reply);
    void fail(const std::string& cause, bool mayRetry);
    void drop();

    Route route_;
    WorkerProcess::Handle link_;
    ProcessConnection* launcher_ = nullptr; ///< The link's connection.
    bool isUp_ = false;
    std::string lastReport_; ///< Empty unless users were told of a wait.
    std::vector<request::Relay> unsent_;
    std::map<std::uint64_t, RelayedConnection*> connections_;
    std::uint64_t lastConnection_ = 0;
    std::size_t holds_ = 0;
    QTimer untilReport_;
    QTimer untilDrop_;
    QTimer reservation_;
};

} // namespace kernelscope
