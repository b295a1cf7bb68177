#pragma once

#include "workflows/child_outcome.hpp"

#include <QProcess>
#include <QTemporaryDir>

#include <memory>

namespace kernelscope {

/// Starts kernelscope-cli to record, capture, tune or change a program. The window thus stays responsive
/// whatever the program does.
class ProgramRunner : public QObject {
    Q_OBJECT

public:
    ProgramRunner();
    ~ProgramRunner() override;

    /// `arguments` are the command and options for kernelscope-cli. `program` follows them after "--", and
    /// runs in `workingFolder`.
    void start(QStringList arguments, const std::vector<std::string>& program, const QString& workingFolder);

    /// The first call asks the program to end, and the second call kills it.
    void stop();
    [[nodiscard]] bool isRunning() const { return process_.state() != QProcess::NotRunning; }

signals:
    /// Output of the program or of kernelscope-cli, from either stream.
    void printed(const QString& text);
    void finished(const kernelscope::ChildOutcome& outcome);

private:
    void forwardOutput();
    void finish();

    QProcess process_;
    /// Holds the file into which kernelscope-cli writes its ChildOutcome. Each start makes a new folder.
    std::unique_ptr<QTemporaryDir> outcomeFolder_;
    bool isStopping_ = false;
};

} // namespace kernelscope
