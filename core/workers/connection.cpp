#include "workers/connection.hpp"

#include "base/system.hpp"

#include <QCoreApplication>
#include <QTimer>

namespace kernelscope {
namespace {

constexpr qsizetype errorTailBytes = 2000;
constexpr int millisecondsToEnd = 3000;

} // namespace

Connection::Connection() : QObject(QCoreApplication::instance()) {}

void Connection::HangUp::operator()(Connection* connection) const {
    connection->disconnect();
    connection->hangUp();
}

ProcessConnection::ProcessConnection(QStringList command, Kind kind) : kind_(kind) {
    connect(&process_, &QProcess::readyReadStandardOutput, this,
            [this] { emit received(process_.readAllStandardOutput()); });
    connect(&process_, &QProcess::readyReadStandardError, this, &ProcessConnection::readErrors);
    connect(&process_, &QProcess::finished, this, &ProcessConnection::reportEnd);
    // Queued, because a start can fail before the owner has connected.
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

    // If this process dies, a launcher gets SIGTERM rather than SIGKILL, so that srun can cancel its request.
    process_.setChildProcessModifier([kind] { tieToParent(kind == Kind::Launcher); });
    const QString program = command.takeFirst();
    process_.start(program, command);
}

ProcessConnection::~ProcessConnection() {
    process_.disconnect();
    for (const auto insist : {&QProcess::terminate, &QProcess::kill}) {
        if (!process_.waitForFinished(millisecondsToEnd)) {
            (process_.*insist)();
        }
    }
    process_.waitForFinished();
}

QString ProcessConnection::workerPath() {
    return QCoreApplication::applicationDirPath() + "/kernelscope-worker";
}

void ProcessConnection::write(const QByteArray& bytes) {
    if (process_.isWritable()) {
        process_.write(bytes);
    }
}

void ProcessConnection::hangUp() {
    if (process_.state() == QProcess::NotRunning) {
        return deleteLater();
    }
    // A driver can take a second to free its memory, and the window must not wait for that.
    connect(&process_, &QProcess::stateChanged, this, [this](QProcess::ProcessState state) {
        if (state == QProcess::NotRunning) {
            deleteLater();
        }
    });
    if (kind_ == Kind::Worker) {
        return process_.kill();
    }
    process_.closeWriteChannel();
    if (!endsByItself_) {
        process_.terminate();
    }
    if (!QCoreApplication::closingDown()) { // otherwise the destructor stops the process
        QTimer::singleShot(millisecondsToEnd, &process_, &QProcess::terminate);
        QTimer::singleShot(2 * millisecondsToEnd, &process_, &QProcess::kill);
    }
}

void ProcessConnection::readErrors() {
    errorTail_ = (errorTail_ + process_.readAllStandardError()).right(errorTailBytes);
    emit spoke();
}

void ProcessConnection::reportEnd(int code, QProcess::ExitStatus how) {
    emit received(process_.readAllStandardOutput());
    errorTail_ = (errorTail_ + process_.readAllStandardError()).right(errorTailBytes);
    const std::string subject = kind_ == Kind::Worker ? "the worker" : process_.program().toStdString();
    const std::string words = lastWords().empty() ? "" : "; its last output:\n" + lastWords();
    emit ended(Status::Crashed, how == QProcess::CrashExit
                                    ? fmt::format("{} crashed ({}){}", subject, signalName(code), words)
                                    : fmt::format("{} exited with status {}{}", subject, code, words));
}

} // namespace kernelscope

#include "moc_connection.cpp"
