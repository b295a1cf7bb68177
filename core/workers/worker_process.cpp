#include "workers/worker_process.hpp"

#include "workers/machine.hpp"

#include <QCoreApplication>

namespace kernelscope {

WorkerProcess::WorkerProcess(Connection::Handle connection, std::chrono::seconds silenceLimit)
    : QObject(QCoreApplication::instance()), connection_(std::move(connection)),
      wasOpen_(connection_->isOpen()) {
    log_.started(*connection_);
    connect(connection_.get(), &Connection::received, this, &WorkerProcess::readReplies);
    connect(connection_.get(), &Connection::ended, this, &WorkerProcess::giveUp);
    silenceTimer_.callOnTimeout([this, silenceLimit] { handleSilence(silenceLimit); });
    silenceTimer_.start(silenceLimit);
}

WorkerProcess::Handle WorkerProcess::start(const Route& route, const QStringList& wrapper) {
    if (!route.isLocal()) {
        return supervise(Machine::of(route).openConnection());
    }
    const QStringList command = wrapper + QStringList(ProcessConnection::workerPath());
    return supervise(Connection::Handle(new ProcessConnection(command, ProcessConnection::Kind::Worker)));
}

WorkerProcess::Handle WorkerProcess::supervise(Connection::Handle connection,
                                               std::chrono::seconds silenceLimit) {
    return Handle(new WorkerProcess(std::move(connection), silenceLimit));
}

// The deletion is deferred, since this may be called from one of the worker's own signals. If the event loop
// ends first, the application deletes the worker, as its parent.
void WorkerProcess::Dismiss::operator()(WorkerProcess* worker) const {
    if (!worker->isOver_) {
        worker->log_.dismissed();
    }
    worker->isOver_ = true;
    worker->silenceTimer_.stop();
    worker->connection_.reset();
    worker->deleteLater();
}

void WorkerProcess::send(const Query& query) {
    log_.sent(query);
    connection_->write(encodeFrame(query));
}

void WorkerProcess::limitTime(std::chrono::seconds limit) {
    auto* deadline = new QTimer(this);
    deadline->callOnTimeout([this, limit] {
        giveUp(Status::TimedOut, fmt::format("it gave no answer within {} s", limit.count()));
    });
    connect(this, &WorkerProcess::greeted, deadline, [deadline, limit] { deadline->start(limit); });
}

void WorkerProcess::handleSilence(std::chrono::seconds silenceLimit) {
    // Silence counts against the worker only if it has greeted, or if its connection was open for the whole
    // interval. Before that, it may be waiting for a login or in a cluster's queue, which may take any time.
    // A launcher's own connection never counts as open, so for it only the greeting matters.
    if (isGreeted_ || wasOpen_) {
        giveUp(Status::TimedOut,
               fmt::format("the worker gave no sign of life for {} s", silenceLimit.count()));
    } else {
        // If the connection opened during this interval, the worker gets one more full interval.
        wasOpen_ = connection_->isOpen();
    }
}

// A login script may print text before the worker starts. Text has no zero bytes, and the first frame starts
// with one, because its big-endian length is small.
void WorkerProcess::skipBanner(QByteArray& bytes) {
    constexpr qsizetype mostBannerBytes = 2000;
    qsizetype textBytes = bytes.indexOf('\0');
    hasFrames_ = textBytes >= 0;
    if (!hasFrames_) {
        textBytes = bytes.size();
    }
    banner_ = (banner_ + bytes.left(textBytes)).left(mostBannerBytes);
    bytes.remove(0, textBytes);
}

void WorkerProcess::readReplies(QByteArray bytes) {
    silenceTimer_.start(); // Any output is a sign of life, and starts the interval again.
    if (!hasFrames_) {
        skipBanner(bytes);
    }
    frames_.feed(bytes);
    try {
        // Whoever handles a reply may dismiss the worker, and the remaining replies are then ignored.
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

void WorkerProcess::handleHello(const reply::Hello& hello) {
    host_ = hello.host;
    if (hello.version != protocolVersion) {
        giveUp(
            Status::RuntimeError,
            fmt::format("the worker speaks protocol {} and this program {}; install the same version of both",
                        hello.version, protocolVersion));
    } else if (isGreeted_) {
        giveUp(Status::RuntimeError, "the launcher started several workers; give srun --ntasks=1");
    } else {
        isGreeted_ = true;
        emit greeted();
    }
}

void WorkerProcess::handle(const Reply& reply) {
    log_.received(reply);
    std::visit(Overloaded{[&](const reply::Hello& hello) { handleHello(hello); },
                          [&](const reply::Fatal& fatal) { giveUp(fatal.status, fatal.message); },
                          [](const reply::Heartbeat&) {}, [&](const auto&) { emit replied(reply); }},
               reply);
}

void WorkerProcess::giveUp(Status status, const std::string& cause) {
    if (isOver_) {
        return;
    }
    isOver_ = true;
    log_.lost(cause);
    emit lost(status, cause);
}

} // namespace kernelscope

#include "moc_worker_process.cpp"
