#include "workers/worker_process.hpp"

#include "workers/machine.hpp"

#include <QCoreApplication>

namespace kernelscope {

WorkerProcess::WorkerProcess(Connection::Handle connection, std::chrono::seconds patience)
    : QObject(QCoreApplication::instance()), connection_(std::move(connection)) {
    connect(connection_.get(), &Connection::received, this, &WorkerProcess::readReplies);
    connect(connection_.get(), &Connection::ended, this, &WorkerProcess::giveUp);
    silence_.callOnTimeout([this, patience, wasOpen = connection_->isOpen()]() mutable {
        // If the connection opened during this interval, give the worker one more full interval.
        if (isGreeted_ || std::exchange(wasOpen, connection_->isOpen())) {
            giveUp(Status::TimedOut,
                   fmt::format("the worker gave no sign of life for {} s", patience.count()));
        }
    });
    silence_.start(patience);
}

WorkerProcess::Handle WorkerProcess::start(const Route& route, const QStringList& wrapper) {
    return over(route.isLocal() ? Connection::Handle(new ProcessConnection(
                                      wrapper + QStringList(ProcessConnection::workerPath()),
                                      ProcessConnection::Kind::Worker))
                                : Machine::of(route).openConnection());
}

WorkerProcess::Handle WorkerProcess::over(Connection::Handle connection, std::chrono::seconds patience) {
    return Handle(new WorkerProcess(std::move(connection), patience));
}

void WorkerProcess::Dismiss::operator()(WorkerProcess* worker) const {
    worker->isOver_ = true;
    worker->silence_.stop();
    worker->connection_.reset();
    worker->deleteLater();
}

void WorkerProcess::send(const Request& request) {
    connection_->write(encodeFrame(request));
}

void WorkerProcess::readReplies(QByteArray bytes) {
    silence_.start();
    if (!hasFrames_) {
        // Skip any text that a login script prints first. Text has no zero bytes, and the first frame starts
        // with one because its big-endian length is small.
        const qsizetype first = bytes.indexOf('\0');
        hasFrames_ = first >= 0;
        banner_ = (banner_ + bytes.left(hasFrames_ ? first : bytes.size())).left(2000);
        bytes.remove(0, hasFrames_ ? first : bytes.size());
    }
    frames_.feed(bytes);
    try {
        while (!isOver_) {
            const auto reply = frames_.nextReply();
            if (!reply) {
                break;
            }
            handle(*reply);
        }
    } catch (const ProtocolError& error) {
        giveUp(Status::Crashed, error.what());
    }
}

void WorkerProcess::greet(const reply::Hello& hello) {
    host_ = hello.host;
    if (hello.version != protocolVersion) {
        giveUp(
            Status::RuntimeError,
            fmt::format("the worker speaks protocol {} and this program {}; install the same version of both",
                        hello.version, protocolVersion));
    } else if (std::exchange(isGreeted_, true)) {
        giveUp(Status::RuntimeError, "the launcher started several workers; give srun --ntasks=1");
    } else {
        emit greeted();
    }
}

void WorkerProcess::handle(const Reply& reply) {
    std::visit(Overloaded{[&](const reply::Hello& hello) { greet(hello); },
                          [&](const reply::Fatal& fatal) { giveUp(fatal.status, fatal.message); },
                          [](const reply::Heartbeat&) {}, [&](const auto&) { emit replied(reply); }},
               reply);
}

void WorkerProcess::giveUp(Status status, const std::string& cause) {
    if (!std::exchange(isOver_, true)) {
        emit lost(status, cause);
    }
}

} // namespace kernelscope

#include "moc_worker_process.cpp"
