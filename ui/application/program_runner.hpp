#pragma once

#include "workflows/capture_workflow.hpp"
#include "workflows/child_outcome.hpp"

#include <QProcess>
#include <QTemporaryDir>

namespace kernelscope {

/// Has kernelscope-cli record or capture a program, so that the window stays free whatever the program does.
class ProgramRunner : public QObject {
    Q_OBJECT

public:
    ProgramRunner();
    ~ProgramRunner() override;

    // `workingFolder` is where the program runs.
    void record(const std::vector<std::string>& program, const QString& recordingPath,
                const QString& workingFolder);
    void capture(const CaptureSettings& settings, const QString& workingFolder);

    /// The first time asks the program to end, and the second time kills it.
    void stop();
    [[nodiscard]] bool isRunning() const { return process_.state() != QProcess::NotRunning; }

signals:
    /// Output of the program or of kernelscope-cli, from either stream.
    void printed(const QString& text);
    void finished(bool hasSucceeded, const kernelscope::ChildOutcome& outcome);

private:
    /// `arguments` is all that comes before "--".
    void start(QStringList arguments, const std::vector<std::string>& program, const QString& workingFolder);
    void read();
    void finish();

    QProcess process_;
    std::unique_ptr<QTemporaryDir> outcomeFolder_; ///< A new one for each start.
    bool isStopping_ = false;
};

} // namespace kernelscope
