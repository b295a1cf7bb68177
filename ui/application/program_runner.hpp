#pragma once

#include <QProcess>

namespace kernelscope {

/// Has kernelscope-cli record or capture a program, so that the window stays free whatever the program does.
class ProgramRunner : public QObject {
    Q_OBJECT

public:
    ProgramRunner();
    ~ProgramRunner() override;

    /// `verb` is all that comes before "--".
    void start(const QStringList& verb, const std::vector<std::string>& command, const QString& folder);
    /// The first time asks the program to end, and the second time kills it.
    void stop();
    [[nodiscard]] bool isRunning() const { return process_.state() != QProcess::NotRunning; }

signals:
    void printed(const QString& text);
    /// `messages` is what kernelscope-cli itself has said.
    void finished(bool hasSucceeded, const QStringList& messages);

private:
    void read();
    void finish();

    QProcess process_;
    QString latestErrors_;
    bool isStopping_ = false;
};

} // namespace kernelscope
