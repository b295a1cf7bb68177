#pragma once

#include "support/support.hpp"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace kernelscope::test {

struct Outcome {
    int status;
    std::string output;
    std::string errors;

    [[nodiscard]] QJsonDocument json() const {
        return QJsonDocument::fromJson(QByteArray::fromStdString(output));
    }
};

/// Runs the programs in a folder of their own.
class CliFixture : public QObject {
protected:
    CliFixture() {
        folder.becomeHome();
        useSmallDevices();
    }

    Folder folder;
    std::function<void()> inChild; ///< Runs in each new process, before the program starts.

    void start(QProcess& process, const QString& arguments,
               const QString& program = "kernelscope-cli") const {
        process.setChildProcessModifier(inChild);
        process.setWorkingDirectory(QString::fromStdString(folder.path("")));
        process.start(QCoreApplication::applicationDirPath() + '/' + program,
                      QProcess::splitCommand(arguments));
    }

    [[nodiscard]] Outcome run(const QString& arguments, bool hasDriver = true,
                              const QString& program = "kernelscope-cli") const {
        QProcess process;
        const QTemporaryDir noVendors;
        auto environment = QProcessEnvironment::systemEnvironment();
        if (!hasDriver) {
            environment.insert("OCL_ICD_VENDORS", noVendors.path());
        }
        process.setProcessEnvironment(environment);
        start(process, arguments, program);
        const bool exited =
            process.waitForFinished(patienceMs) && process.exitStatus() == QProcess::NormalExit;
        return {exited ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
                process.readAllStandardError().toStdString()};
    }
};

} // namespace kernelscope::test
