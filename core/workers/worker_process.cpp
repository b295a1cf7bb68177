#include "workers/worker_process.hpp"

#include <QCoreApplication>

#include <cstring>

namespace kernelscope {
namespace {

/// Heartbeats come from a thread of their own, so this much silence means that the whole process is stuck.
constexpr std::chrono::seconds longestSilence{30};
constexpr qsizetype errorTailBytes = 2000;

} // namespace

WorkerProcess::WorkerProcess(QStringList command) : QObject(QCoreApplication::instance()) {
    connect(&process_, &QProcess::readyReadStandardOutput, this, &WorkerProcess::readReplies);
    connect(&process_, &QProcess::readyReadStandardError, this,
            [this] { errorTail_ = (errorTail_ + process_.readAllStandardError()).right(errorTailBytes); });
    connect(&process_, &QProcess::finished, this, [this](int code, QProcess::ExitStatus how) {
        readReplies();
        giveUp(Status::Crashed, how == QProcess::CrashExit
                                    ? fmt::format("the worker crashed ({}){}", strsignal(code), lastWords())
                                    : fmt::format("the worker exited with status {}{}", code, lastWords()));
    });
    // Queued, because a start can fail before the owner has connected.
    connect(
        &process_, &QProcess::errorOccurred, this,
        [this](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart) {
                giveUp(Status::RuntimeError,
                       fmt::format("cannot start {}: {}", process_.program().toStdString(),
                                   process_.errorString().toStdString()));
            }
        },
        Qt::QueuedConnection);
    connect(&silence_, &QTimer::timeout, this, [this] {
        giveUp(Status::TimedOut,
               fmt::format("the worker gave no sign of life for {} s", longestSilence.count()));
    });
    silence_.start(longestSilence);
    const QString program = command.takeFirst();
    process_.start(program, command);
}

WorkerProcess::~WorkerProcess() {
    process_.disconnect();
    process_.waitForFinished();
}

WorkerProcess::Handle WorkerProcess::start(const QStringList& launcher) {
    return Handle(new WorkerProcess(
        launcher + QStringList(QCoreApplication::applicationDirPath() + "/kernelscope-worker")));
}

void WorkerProcess::Dismiss::operator()(WorkerProcess* worker) const {
    worker->isOver_ = true;
    if (worker->process_.state() == QProcess::NotRunning) {
        worker->deleteLater();
        return;
    }
    // A driver can take a second to free its memory, and the window must not wait for that.
    connect(&worker->process_, &QProcess::stateChanged, worker, [worker](QProcess::ProcessState state) {
        if (state == QProcess::NotRunning) {
            worker->deleteLater();
        }
    });
    worker->process_.kill();
}

void WorkerProcess::send(const Request& request) {
    if (process_.isWritable()) {
        process_.write(encodeFrame(request));
    }
}

void WorkerProcess::readReplies() {
    silence_.start();
    frames_.feed(process_.readAllStandardOutput());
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

void WorkerProcess::handle(const Reply& reply) {
    std::visit(
        Overloaded{[&](const reply::Hello& hello) {
                       host_ = hello.host;
                       if (hello.version != protocolVersion) {
                           giveUp(Status::RuntimeError,
                                  fmt::format("the worker speaks protocol {} and this program {}; install "
                                              "the same version of both",
                                              hello.version, protocolVersion));
                       }
                   },
                   [&](const reply::Fatal& fatal) { giveUp(fatal.status, fatal.message); },
                   [](const reply::Heartbeat&) {}, [&](const auto&) { emit replied(reply); }},
        reply);
}

void WorkerProcess::giveUp(Status status, const std::string& cause) {
    if (!std::exchange(isOver_, true)) {
        emit lost(status, cause);
    }
}

std::string WorkerProcess::lastWords() {
    const QByteArray words = (errorTail_ + process_.readAllStandardError()).right(errorTailBytes).trimmed();
    return words.isEmpty() ? "" : "; its last output:\n" + QString::fromUtf8(words).toStdString();
}

} // namespace kernelscope
