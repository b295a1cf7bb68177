#include "relay.hpp"

#include "workers/connection.hpp"

#include <QCoreApplication>
#include <QSocketNotifier>

namespace kernelscope {
namespace {

/// Starts a worker for each of the parent's numbered connections, and passes bytes both ways.
class RelayedWorkers {
public:
    explicit RelayedWorkers(Channel& channel) : channel_(channel) {}

    /// Sends a message's bytes to its worker, which is started on first use. A hang-up drops the connection
    /// instead.
    void forward(const query::Relay& message) {
        if (message.hangsUp) {
            // Destroying the handle ends the worker. It disconnects the signals first, so no reply follows.
            connections_.erase(message.connection);
            return;
        }
        Connection::Handle& connection = connections_[message.connection];
        if (!connection) {
            connection = open(message.connection);
        }
        connection->write(message.bytes);
    }

    /// Forwards every message that the channel has already read.
    void forwardArrived() {
        while (const auto query = channel_.nextArrived()) {
            if (!std::holds_alternative<query::Relay>(*query)) {
                throw ProtocolError("a relay runs no jobs");
            }
            forward(std::get<query::Relay>(*query));
        }
    }

private:
    /// Starts a worker, and sends what it writes, and word of its end, to the parent under `number`.
    Connection::Handle open(std::uint64_t number) {
        Connection::Handle connection(new ProcessConnection({QCoreApplication::applicationFilePath()},
                                                            ProcessConnection::Kind::Worker));
        QObject::connect(connection.get(), &Connection::received, [this, number](const QByteArray& bytes) {
            channel_.send(reply::Relayed{number, bytes});
        });
        QObject::connect(connection.get(), &Connection::ended,
                         [this, number](Status status, const std::string& cause) {
                             channel_.send(reply::ConnectionEnded{number, status, cause});
                         });
        return connection;
    }

    Channel& channel_;
    std::map<std::uint64_t, Connection::Handle> connections_;
};

} // namespace

void relay(Channel& channel, const query::Relay& first) {
    int argumentCount = 0;
    const QCoreApplication application(argumentCount, nullptr);
    RelayedWorkers workers(channel);
    workers.forward(first);

    QEventLoop loop;
    const QSocketNotifier input(standardInput, QSocketNotifier::Read);
    QObject::connect(&input, &QSocketNotifier::activated, &loop, &QEventLoop::quit);
    while (true) {
        workers.forwardArrived();
        loop.exec(); // This serves the workers until the parent has sent something.
        // readMore() blocks, so make sure that there is input. It returns false once the parent has closed
        // the connection.
        const bool isReadable = waitForBytes(standardInput, std::chrono::milliseconds(0));
        if (isReadable && !channel.readMore()) {
            return;
        }
    }
}

} // namespace kernelscope
