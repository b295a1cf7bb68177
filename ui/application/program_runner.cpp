#include "application/program_runner.hpp"

#include "base/system.hpp"
#include "style/plain_text.hpp"

#include <QCoreApplication>
#include <QRegularExpression>

namespace kernelscope {
namespace {

/// A program may print faster than the window can show.
constexpr qsizetype longestPiece = 16384;

} // namespace

ProgramRunner::ProgramRunner() {
    process_.setProgram(QCoreApplication::applicationDirPath() + "/kernelscope-cli");
    process_.setStandardInputFile(QProcess::nullDevice());
    process_.setChildProcessModifier(startProcessGroup);
    connect(&process_, &QProcess::readyReadStandardOutput, this, &ProgramRunner::read);
    connect(&process_, &QProcess::readyReadStandardError, this, &ProgramRunner::read);
    connect(&process_, &QProcess::finished, this, &ProgramRunner::finish);
    connect(
        &process_, &QProcess::errorOccurred, this,
        [this](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart) {
                emit finished(false, {process_.program() + ": " + process_.errorString()});
            }
        },
        Qt::QueuedConnection);
}

ProgramRunner::~ProgramRunner() {
    process_.disconnect(this);
    while (isRunning()) {
        stop();
        process_.waitForFinished(1000);
    }
}

void ProgramRunner::start(const QStringList& verb, const std::vector<std::string>& command,
                          const QString& folder) {
    QStringList arguments = verb + QStringList("--");
    std::ranges::transform(command, std::back_inserter(arguments), qt);
    latestErrors_.clear();
    isStopping_ = false;
    process_.setArguments(arguments);
    process_.setWorkingDirectory(folder);
    process_.start();
}

void ProgramRunner::stop() {
    signalGroup(process_.processId(), !std::exchange(isStopping_, true));
}

void ProgramRunner::read() {
    const QString errors = QString::fromUtf8(process_.readAllStandardError().right(longestPiece));
    latestErrors_ = (latestErrors_ + errors).right(longestPiece);
    emit printed(QString::fromUtf8(process_.readAllStandardOutput().right(longestPiece)) + errors);
}

void ProgramRunner::finish() {
    read();
    static const QRegularExpression ownLine("kernelscope(?:-cli)?: ");
    emit finished(process_.exitStatus() == QProcess::NormalExit && process_.exitCode() == 0,
                  latestErrors_.split(ownLine).mid(1));
}

} // namespace kernelscope

#include "moc_program_runner.cpp"
