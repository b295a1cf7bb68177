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
    /// Supervises the worker at the other end of `connection`. It is lost if it is silent for `silenceLimit`.
    static Handle over(Connection::Handle connection, std::chrono::seconds silenceLimit = longestSilence);

    void send(const Query& query);

    /// Reports the worker as lost if it is still in use `limit` after its greeting. The wait for a login or a
    /// cluster's queue does not count. Call this right after starting the worker.
    void limitTime(std::chrono::seconds limit);

    [[nodiscard]] const std::string& host() const { return host_; }
    [[nodiscard]] bool isCutOff() const { return connection_ && connection_->isCutOff(); }

    /// Text that came before the worker's first message.
    [[nodiscard]] std::string banner() const { return QString::fromUtf8(banner_.trimmed()).toStdString(); }

signals:
    void greeted();
    void replied(const kernelscope::Reply& reply);
    void lost(kernelscope::Status status, const std::string& cause);

private:
    WorkerProcess(Connection::Handle connection, std::chrono::seconds silenceLimit);

    void handleSilence(std::chrono::seconds silenceLimit);
    void skipBanner(QByteArray& bytes);
    void readReplies(QByteArray bytes);
    void handle(const Reply& reply);
    void greet(const reply::Hello& hello);
    void giveUp(Status status, const std::string& cause);

    Connection::Handle connection_;
    QTimer silence_;
    FrameReader frames_;
    QByteArray banner_;
    std::string host_;
    WorkerLog log_;
    bool wasOpen_; ///< Whether the connection was open when `silence_` last ran out, or else at the start.
    bool hasFrames_ = false; ///< The banner has ended.
    bool isGreeted_ = false;
    bool isOver_ = false; ///< The worker is lost or dismissed.
};

} // namespace kernelscope
