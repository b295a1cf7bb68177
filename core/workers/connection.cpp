#include "workers/connection.hpp"

#include "base/system.hpp"

#include <QCoreApplication>
#include <QTimer>

namespace kernelscope {
namespace {

/// How much of the end of a process's standard error is kept, to explain why it has ended.
constexpr qsizetype errorTailBytes = 2000;
/// How long a process gets to exit before it is sent SIGTERM, and again before it is sent SIGKILL.
constexpr int millisecondsToEnd = 3000;

} // namespace

// The application is the parent, so that it deletes a connection whose process is still exiting at shutdown.
Connection::Connection() : QObject(QCoreApplication::instance()) {}

void Connection::HangUp::operator()(Connection* connection) const {
    // This is Qt's disconnect(). The former owner gets no more signals while the process ends.
    connection->disconnect();
    connection->hangUp();
}

ProcessConnection::ProcessConnection(QStringList command, Kind kind) : kind_(kind) {
    connect(&process_, &QProcess::readyReadStandardOutput, this,
            [this] { emit received(process_.readAllStandardOutput()); });
    connect(&process_, &QProcess::readyReadStandardError, this, &ProcessConnection::readErrors);
    connect(&process_, &QProcess::finished, this, &ProcessConnection::reportEnd);
    // Queued, because the start can fail before the owner has connected to `ended`.
    connect(
        &process_, &QProcess::errorOccurred, this,
        [this](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart) {
                emit ended(Status::RuntimeError,
                           fmt::format("cannot start {}: {}", process_.program().toStdString(),
                                       process_.errorString().toStdString()));
            }
        },
        Qt::QueuedConnection);

    // The child must not outlive this process. If this process dies, a worker gets SIGKILL, but a launcher
    // gets SIGTERM, so that Slurm's srun can give up its place in the cluster's queue.
    process_.setChildProcessModifier([kind] { tieToParent(/*mayTidyUp=*/kind == Kind::Launcher); });
    const QString program = command.takeFirst();
    process_.start(program, command);
}

// Waits for the process to exit, and escalates to SIGTERM and then SIGKILL if it does not.
ProcessConnection::~ProcessConnection() {
    process_.disconnect();
    if (!process_.waitForFinished(millisecondsToEnd)) {
        process_.terminate();
    }
    if (!process_.waitForFinished(millisecondsToEnd)) {
        process_.kill();
    }
    process_.waitForFinished();
}

QString ProcessConnection::workerPath() {
    return QCoreApplication::applicationDirPath() + "/kernelscope-worker";
}

std::string ProcessConnection::describe() const {
    const QStringList command = QStringList(process_.program()) + process_.arguments();
    return fmt::format("as process {}: {}", process_.processId(), command.join(' ').toStdString());
}

void ProcessConnection::write(const QByteArray& bytes) {
    if (process_.isWritable()) {
        process_.write(bytes);
    }
}

void ProcessConnection::hangUp() {
    if (process_.state() == QProcess::NotRunning) {
        deleteLater();
        return;
    }
    // A driver can take a second to free its memory, and the window must not wait for that. So the connection
    // is deleted later, when the process has exited.
    connect(&process_, &QProcess::stateChanged, this, [this](QProcess::ProcessState state) {
        if (state == QProcess::NotRunning) {
            deleteLater();
        }
    });
    if (kind_ == Kind::Worker) {
        process_.kill();
        return;
    }
    // A launcher whose worker has answered exits when its input closes. One that is still waiting needs
    // SIGTERM.
    process_.closeWriteChannel();
    if (!endsByItself_) {
        process_.terminate();
    }
    if (!QCoreApplication::closingDown()) { // Otherwise the destructor stops the process.
        QTimer::singleShot(millisecondsToEnd, &process_, &QProcess::terminate);
        QTimer::singleShot(2 * millisecondsToEnd, &process_, &QProcess::kill);
    }
}

void ProcessConnection::readErrors() {
    errorTail_ = (errorTail_ + process_.readAllStandardError()).right(errorTailBytes);
    emit errorOutputChanged();
}

void ProcessConnection::reportEnd(int code, QProcess::ExitStatus how) {
    emit received(process_.readAllStandardOutput());
    errorTail_ = (errorTail_ + process_.readAllStandardError()).right(errorTailBytes);
    std::string cause = "the worker";
    if (kind_ == Kind::Launcher) {
        cause = process_.program().toStdString();
    }
    if (how == QProcess::CrashExit) {
        cause += fmt::format(" crashed ({})", signalName(code));
    } else {
        cause += fmt::format(" exited with status {}", code);
    }
    if (!errorOutput().empty()) {
        cause += "; its last output:\n" + errorOutput();
    }
    // Even status 0 counts as a crash: a process that was told to end has been hung up, and no longer has a
    // listener for this signal.
    emit ended(Status::Crashed, cause);
}

} // namespace kernelscope

#include "moc_connection.cpp"
