#pragma once

#include "workers/connection.hpp"
#include "workers/protocol.hpp"
#include "workers/worker_log.hpp"

#include <QTimer>

namespace kernelscope {

/// One supervised worker. It emits `lost` at most once, and no signals after that or after it is dismissed.
class WorkerProcess : public QObject {
    Q_OBJECT

public:
    /// The deleter of a Handle, which ends the worker. Safe to call while handling one of the worker's own
    /// signals.
    struct Dismiss {
        void operator()(WorkerProcess* worker) const;
    };
    using Handle = std::unique_ptr<WorkerProcess, Dismiss>;

    /// Heartbeats come from a thread of their own, so this much silence means that the whole process is
    /// stuck.
    static constexpr std::chrono::seconds longestSilence{30};

    /// Starts a worker on the route's machine. A local worker runs under the command `wrapper`, if given.
    static Handle start(const Route& route, const QStringList& wrapper = {});
    /// Supervises the worker at the other end of `connection`. It is lost if it is silent for `silenceLimit`.
    static Handle supervise(Connection::Handle connection,
                            std::chrono::seconds silenceLimit = longestSilence);

    void send(const Query& query);

    /// Reports the worker as lost if it is still in use `limit` after its greeting. The wait for a login or a
    /// cluster's queue does not count. Call this right after starting the worker.
    void limitTime(std::chrono::seconds limit);

    [[nodiscard]] const std::string& host() const { return host_; }
    /// Whether the connection ended because the worker's whole machine became unreachable.
    [[nodiscard]] bool isCutOff() const { return connection_ && connection_->isCutOff(); }

    /// Text that came before the worker's first message, such as the output of a login script.
    [[nodiscard]] std::string banner() const { return QString::fromUtf8(banner_.trimmed()).toStdString(); }

signals:
    /// The worker has sent its Hello, with the right protocol version.
    void greeted();
    /// Emitted for every message except Hello, Heartbeat and Fatal.
    void replied(const kernelscope::Reply& reply);
    void lost(kernelscope::Status status, const std::string& cause);

private:
    WorkerProcess(Connection::Handle connection, std::chrono::seconds silenceLimit);

    /// Gives the worker up, unless its connection was still opening during the silence.
    void handleSilence(std::chrono::seconds silenceLimit);
    /// Moves any text at the start of `bytes` to `banner_`.
    void skipBanner(QByteArray& bytes);
    void readReplies(QByteArray bytes);
    void handle(const Reply& reply);
    void handleHello(const reply::Hello& hello);
    /// Emits `lost`, unless the worker is already lost or dismissed.
    void giveUp(Status status, const std::string& cause);

    Connection::Handle connection_;
    QTimer silenceTimer_;
    FrameReader frames_;
    QByteArray banner_;
    std::string host_;
    WorkerLog log_;
    /// Whether the connection was open when `silenceTimer_` last ran out, or else at the start.
    bool wasOpen_;
    bool hasFrames_ = false; ///< The banner has ended.
    bool isGreeted_ = false;
    bool isOver_ = false; ///< The worker is lost or dismissed.
};

} // namespace kernelscope
