#pragma once

#include "workflows/capture_workflow.hpp"
#include "workflows/child_outcome.hpp"

#include <QProcess>
#include <QTemporaryDir>

namespace kernelscope {

/// Starts kernelscope-cli to record or capture a program. The window thus stays responsive whatever the
/// program does.
class ProgramRunner : public QObject {
    Q_OBJECT

public:
    ProgramRunner();
    ~ProgramRunner() override;

    // `workingFolder` is where the program runs.
    void record(const std::vector<std::string>& program, const QString& recordingPath,
                const QString& workingFolder);
    void capture(const CaptureSettings& settings, const QString& workingFolder);

    /// The first call asks the program to end, and the second call kills it.
    void stop();
    [[nodiscard]] bool isRunning() const { return process_.state() != QProcess::NotRunning; }

signals:
    /// Output of the program or of kernelscope-cli, from either stream.
    void printed(const QString& text);
    void finished(bool hasSucceeded, const kernelscope::ChildOutcome& outcome);

private:
    /// Starts kernelscope-cli. `arguments` are its command and options, and `program` follows them after
    /// "--".
    void start(QStringList arguments, const std::vector<std::string>& program, const QString& workingFolder);
    void forwardOutput();
    void finish();

    QProcess process_;
    /// Holds the file into which kernelscope-cli writes its ChildOutcome. Each start makes a new folder.
    std::unique_ptr<QTemporaryDir> outcomeFolder_;
    bool isStopping_ = false;
};

} // namespace kernelscope
