#pragma once

#include "workers/protocol.hpp"

#include <QObject>
#include <QProcess>
#include <QTimer>

#include <memory>

namespace kernelscope {

/// One supervised worker. Whatever becomes of it, its owner hears `lost` at most once and then nothing more.
class WorkerProcess : public QObject {
    Q_OBJECT

public:
    /// Kills the worker at once. It is safe from within one of the worker's own signals.
    struct Dismiss {
        void operator()(WorkerProcess* worker) const;
    };
    using Handle = std::unique_ptr<WorkerProcess, Dismiss>;

    /// Starts the kernelscope-worker that lies beside this program, behind `launcher` if there is one.
    static Handle start(const QStringList& launcher = {});

    ~WorkerProcess() override;

    void send(const Request& request);

    [[nodiscard]] const std::string& host() const { return host_; }

signals:
    void replied(const kernelscope::Reply& reply);
    void lost(kernelscope::Status status, const std::string& cause);

private:
    explicit WorkerProcess(QStringList command);

    void readReplies();
    void handle(const Reply& reply);
    void giveUp(Status status, const std::string& cause);
    [[nodiscard]] std::string lastWords();

    QProcess process_;
    QTimer silence_;
    FrameReader frames_;
    QByteArray errorTail_;
    std::string host_;
    bool isOver_ = false;
};

} // namespace kernelscope
