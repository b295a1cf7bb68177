#pragma once

#include "workers/connection.hpp"
#include "workers/protocol.hpp"

#include <QTimer>

namespace kernelscope {

/// One supervised worker. It emits `lost` at most once, and no signals after that.
class WorkerProcess : public QObject {
    Q_OBJECT

public:
    /// Ends the worker. Safe to call while handling one of the worker's own signals.
    struct Dismiss {
        void operator()(WorkerProcess* worker) const;
    };
    using Handle = std::unique_ptr<WorkerProcess, Dismiss>;

    /// Heartbeats come from a thread of their own, so this much silence means that the whole process is
    /// stuck.
    static constexpr std::chrono::seconds longestSilence{30};

    /// Starts a worker on the route's machine. A local worker runs under the command `wrapper`, if given.
    static Handle start(const Route& route, const QStringList& wrapper = {});
    static Handle over(Connection::Handle connection, std::chrono::seconds patience = longestSilence);

    void send(const Request& request);

    [[nodiscard]] const std::string& host() const { return host_; }
    [[nodiscard]] bool isCutOff() const { return connection_ && connection_->isCutOff(); }

    /// Text that came before the worker's first message.
    [[nodiscard]] std::string banner() const { return QString::fromUtf8(banner_.trimmed()).toStdString(); }

signals:
    void greeted();
    void replied(const kernelscope::Reply& reply);
    void lost(kernelscope::Status status, const std::string& cause);

private:
    WorkerProcess(Connection::Handle connection, std::chrono::seconds patience);

    void readReplies(QByteArray bytes);
    void handle(const Reply& reply);
    void greet(const reply::Hello& hello);
    void giveUp(Status status, const std::string& cause);

    Connection::Handle connection_;
    QTimer silence_;
    FrameReader frames_;
    QByteArray banner_;
    std::string host_;
    bool hasFrames_ = false;
    bool isGreeted_ = false;
    bool isOver_ = false;
};

} // namespace kernelscope
