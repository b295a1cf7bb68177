#include "application/program_runner.hpp"

#include "base/system.hpp"
#include "style/plain_text.hpp"

#include <QCoreApplication>
#include <QDir>

namespace kernelscope {
namespace {

/// A program may print faster than the window can show, so only the end of each burst is passed on.
constexpr qsizetype mostBytesPerBurst = 16384;

constexpr auto outcomeFileName = "outcome";

} // namespace

ProgramRunner::ProgramRunner() {
    process_.setProgram(QCoreApplication::applicationDirPath() + "/kernelscope-cli");
    process_.setStandardInputFile(QProcess::nullDevice());
    // With a process group of its own, stop() reaches the recorded program too, and all that it starts.
    process_.setChildProcessModifier(startProcessGroup);
    connect(&process_, &QProcess::readyReadStandardOutput, this, &ProgramRunner::forwardOutput);
    connect(&process_, &QProcess::readyReadStandardError, this, &ProgramRunner::forwardOutput);
    connect(&process_, &QProcess::finished, this, &ProgramRunner::finish);
    // QProcess does not emit `finished` if it fails to start. The connection is queued, so that the caller of
    // start() hears of the failure only after that call has returned.
    connect(
        &process_, &QProcess::errorOccurred, this,
        [this](QProcess::ProcessError error) {
            if (error == QProcess::FailedToStart) {
                emit finished(ChildOutcome::ofFailure(
                    (process_.program() + ": " + process_.errorString()).toStdString()));
            }
        },
        Qt::QueuedConnection);
}

ProgramRunner::~ProgramRunner() {
    process_.disconnect(this);
    // The first stop() asks the program to end. If it is still running a second later, the next one kills it.
    while (isRunning()) {
        stop();
        process_.waitForFinished(1000);
    }
}

void ProgramRunner::start(QStringList arguments, const std::vector<std::string>& program,
                          const QString& workingFolder) {
    outcomeFolder_ = std::make_unique<QTemporaryDir>(QDir::temp().absoluteFilePath("kernelscope-XXXXXX"));
    arguments << childOutcomeOption << outcomeFolder_->filePath(outcomeFileName) << "--";
    for (const std::string& word : program) {
        arguments << qt(word);
    }
    isStopping_ = false;
    process_.setArguments(arguments);
    process_.setWorkingDirectory(workingFolder);
    process_.start();
}

void ProgramRunner::stop() {
    // SIGTERM the first time, and SIGKILL after that.
    const bool mayTidyUp = !isStopping_;
    isStopping_ = true;
    signalGroup(process_.processId(), mayTidyUp);
}

void ProgramRunner::forwardOutput() {
    const QString output = QString::fromUtf8(process_.readAllStandardOutput().right(mostBytesPerBurst));
    const QString errors = QString::fromUtf8(process_.readAllStandardError().right(mostBytesPerBurst));
    emit printed(output + errors);
}

void ProgramRunner::finish() {
    forwardOutput();
    const ChildOutcome outcome = readChildOutcome(outcomeFolder_->filePath(outcomeFileName).toStdString());
    outcomeFolder_.reset();
    emit finished(outcome);
}

} // namespace kernelscope

#include "moc_program_runner.cpp"
