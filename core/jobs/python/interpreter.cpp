#include "jobs/python/interpreter.hpp"

#include "base/system.hpp"
#include "formats/files.hpp"

#include <QDir>
#include <QElapsedTimer>
#include <QProcess>
#include <QStandardPaths>

namespace kernelscope {
namespace {

/// The exit status of call_function.py when it cannot import NumPy.
constexpr int exitWithoutNumpy = 3;
constexpr std::size_t mostPrintedBytes = 64 * KiB;

/// The Pythons to try, in order.
QStringList interpreters() {
    if (const QString chosen = qEnvironmentVariable("KERNELSCOPE_PYTHON"); !chosen.isEmpty()) {
        if (chosen.contains('/')) {
            // Python starts in the job's folder, where a relative path would mean something else.
            return {QFileInfo(chosen).absoluteFilePath()};
        }
        return {chosen};
    }
    QStringList found;
    for (const QString& folder :
         qEnvironmentVariable("PATH").split(QDir::listSeparator(), Qt::SkipEmptyParts)) {
        found.append(QStandardPaths::findExecutable("python3", {folder}));
    }
    found.removeAll(QString());
    found.removeDuplicates();
    return found;
}

/// Collects what the process prints until it ends. If time runs out or a stop is requested, this kills the
/// process and throws PythonFailure.
void waitForExit(QProcess& process, const PythonFunction& function, PythonRun& run) {
    const double limitMs = 1e3 * run.timeoutSeconds * static_cast<double>(run.calls);
    constexpr int pollingMs = 20;
    QElapsedTimer clock;
    clock.start();
    while (true) {
        const bool hasEnded = process.waitForFinished(pollingMs) || process.state() == QProcess::NotRunning;
        run.printed += process.readAll().toStdString().substr(0, mostPrintedBytes - run.printed.size());
        if (hasEnded) {
            return;
        }
        if (run.stop.stop_requested() || static_cast<double>(clock.elapsed()) > limitMs) {
            process.kill();
            process.waitForFinished();
            throw PythonFailure(Status::TimedOut,
                                fmt::format("{} took more than {:g} s; --timeout allows more",
                                            function.label(), limitMs / 1e3));
        }
    }
}

} // namespace

void runPython(const PythonFunction& function, const QString& exchangeFolder, PythonRun& run) {
    const QString script = QDir(exchangeFolder).filePath("call_function.py");
    for (const auto& [name, text] : pythonScripts()) {
        writeFileAtomically(fmt::format("{}/{}", exchangeFolder.toStdString(), name), text);
    }
    const QStringList candidates = interpreters();
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("PYTHONOPTIMIZE"); // It would switch off a verify function's assertions.
    // Try each Python until one starts and has NumPy.
    for (const QString& interpreter : candidates) {
        QProcess process;
        process.setWorkingDirectory(QString::fromStdString(function.folder));
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.setProcessEnvironment(environment);
        process.setStandardInputFile(QProcess::nullDevice());
        // Python is killed if this process dies.
        process.setChildProcessModifier([] { tieToParent(/*mayTidyUp=*/false); });
        // -B leaves no __pycache__ behind, and -u passes on at once what the function prints.
        process.start(interpreter, {"-B", "-u", script, exchangeFolder});
        if (!process.waitForStarted()) {
            continue;
        }
        waitForExit(process, function, run);
        if (process.exitStatus() == QProcess::CrashExit) {
            throw PythonFailure(Status::Crashed, fmt::format("Python crashed in {}: {}", function.label(),
                                                             signalName(process.exitCode())));
        }
        if (process.exitCode() != exitWithoutNumpy) {
            return;
        }
    }
    std::string reason = "and the PATH has no python3";
    if (!candidates.empty()) {
        reason = "which is not " + candidates.join(" or ").toStdString();
    }
    throw InputError(
        "it needs Python 3 with NumPy, {}. Install python3-numpy, or name a Python in KERNELSCOPE_PYTHON",
        reason);
}

} // namespace kernelscope
