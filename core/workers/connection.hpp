#pragma once

#include "model/result.hpp"

#include <QProcess>

namespace kernelscope {

/// Bytes to and from one worker, wherever it runs.
class Connection : public QObject {
    Q_OBJECT

public:
    /// Ends the worker. It is safe from within one of the connection's own signals.
    struct HangUp {
        void operator()(Connection* connection) const;
    };
    using Handle = std::unique_ptr<Connection, HangUp>;

    Connection();

    virtual void write(const QByteArray& bytes) = 0;

    /// False while the way to the worker is still being made, which may take any time.
    [[nodiscard]] virtual bool isOpen() const = 0;

    /// Whether it ended because its whole machine is out of reach.
    [[nodiscard]] virtual bool isCutOff() const { return false; }

signals:
    void received(const QByteArray& bytes);
    void ended(kernelscope::Status status, const std::string& cause);

protected:
    /// The connection deletes itself once the worker is gone.
    virtual void hangUp() = 0;
};

/// A connection to a process on this machine: a worker, or a launcher with a worker behind it.
class ProcessConnection : public Connection {
    Q_OBJECT

public:
    enum class Kind : std::uint8_t { Worker, Launcher };

    ProcessConnection(QStringList command, Kind kind);
    ~ProcessConnection() override;

    /// The kernelscope-worker that lies beside this program.
    static QString workerPath();

    void write(const QByteArray& bytes) override;
    [[nodiscard]] bool isOpen() const override { return kind_ == Kind::Worker; }

    /// The end of what it wrote to standard error.
    [[nodiscard]] std::string lastWords() const {
        return QString::fromUtf8(errorTail_.trimmed()).toStdString();
    }

    /// For a launcher whose worker has answered: closing its input is enough, and lets it end in good order.
    void setEndsByItself() { endsByItself_ = true; }

signals:
    void spoke();

private:
    void hangUp() override;
    void readErrors();
    void reportEnd(int code, QProcess::ExitStatus how);

    QProcess process_;
    Kind kind_;
    bool endsByItself_ = false;
    QByteArray errorTail_;
};

} // namespace kernelscope
