#pragma once

#include "model/result.hpp"

#include <QProcess>

namespace kernelscope {

/// A byte stream to and from one worker, local or remote.
class Connection : public QObject {
    Q_OBJECT

public:
    /// The deleter of a Handle, which ends the worker. Safe to call while handling one of the connection's
    /// own signals.
    struct HangUp {
        void operator()(Connection* connection) const;
    };
    using Handle = std::unique_ptr<Connection, HangUp>;

    Connection();

    virtual void write(const QByteArray& bytes) = 0;

    /// For the log: "as process 1234: /usr/bin/kernelscope-worker".
    [[nodiscard]] virtual std::string describe() const = 0;

    /// False while still connecting. A login or a cluster's queue can take arbitrarily long.
    [[nodiscard]] virtual bool isOpen() const = 0;

    /// Whether the connection ended because the whole machine became unreachable.
    [[nodiscard]] virtual bool isCutOff() const { return false; }

signals:
    void received(const QByteArray& bytes);
    /// The worker has exited, could not be started, or has become unreachable.
    void ended(kernelscope::Status status, const std::string& cause);

protected:
    /// Ends the worker. The connection deletes itself once the worker is gone.
    virtual void hangUp() = 0;
};

/// A connection to a local process: either a worker, or a launcher that starts one.
class ProcessConnection : public Connection {
    Q_OBJECT

public:
    enum class Kind : std::uint8_t { Worker, Launcher };

    ProcessConnection(QStringList command, Kind kind);
    ~ProcessConnection() override;

    /// The path of kernelscope-worker in this program's folder.
    static QString workerPath();

    void write(const QByteArray& bytes) override;
    [[nodiscard]] std::string describe() const override;
    /// A launcher never counts as open, since its process may still be logging in or waiting in a queue.
    [[nodiscard]] bool isOpen() const override { return kind_ == Kind::Worker; }

    /// The last part of the process's standard error.
    [[nodiscard]] std::string errorOutput() const {
        return QString::fromUtf8(errorTail_.trimmed()).toStdString();
    }

    /// Call this once a launcher's worker has answered. Hanging up then closes the launcher's input and gives
    /// it time to exit cleanly.
    void setEndsByItself() { endsByItself_ = true; }

signals:
    void errorOutputChanged();

private:
    void hangUp() override;
    void readErrors();
    /// Passes on the process's last output, and then emits `ended`.
    void reportEnd(int code, QProcess::ExitStatus how);

    QProcess process_;
    Kind kind_;
    bool endsByItself_ = false;
    QByteArray errorTail_;
};

} // namespace kernelscope
