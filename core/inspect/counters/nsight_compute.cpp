#include "inspect/counters/nsight_compute.hpp"

#include "base/system.hpp"
#include "base/text.hpp"

#include <QProcess>
#include <QStandardPaths>

namespace kernelscope {

QString nsightComputePath() {
    QStringList folders = qEnvironmentVariable("PATH").split(':');
    // CUDA's installer does not put its folder on the PATH.
    folders.append("/usr/local/cuda/bin");
    QString path = QStandardPaths::findExecutable("ncu", folders);
    if (path.isEmpty()) {
        throw Unsupported("the counters need ncu, the program of NVIDIA's Nsight Compute, which is not on "
                          "the PATH of the GPU's machine");
    }
    return path;
}

namespace {

/// Runs ncu to its end, and returns what it has printed. If it fails, this throws Unsupported with the cause.
std::string runNsightCompute(const QStringList& arguments) {
    QProcess process;
    process.setStandardInputFile(QProcess::nullDevice());
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("LC_ALL", "C"); // for the numbers in its tables
    process.setProcessEnvironment(environment);
    // If this worker dies, ncu is asked to terminate, so that it does not go on using the GPU.
    process.setChildProcessModifier([] { tieToParent(/*mayTidyUp=*/true); });
    process.start(nsightComputePath(), arguments);
    const bool hasEnded = process.waitForFinished(-1); // -1 sets no time limit.
    std::string output = process.readAllStandardOutput().toStdString();
    if (hasEnded && process.exitStatus() == QProcess::NormalExit && process.exitCode() == 0) {
        return output;
    }
    if (output.find("ERR_NVGPUCTRPERM") != std::string::npos) {
        throw Unsupported("this user has no permission to read the GPU's counters; run as root, or have the "
                          "nvidia module loaded with NVreg_RestrictProfilingToAdminUsers=0");
    }
    if (!hasEnded) {
        throw Unsupported("Nsight Compute failed: {}", process.errorString().toStdString());
    }
    // Quote the start of ncu's messages, without its lines of progress, which start with "==PROF==".
    std::vector<std::string> lines = split(process.readAllStandardError().toStdString() + output, '\n');
    std::erase_if(
        lines, [](const std::string& line) { return trimmed(line).empty() || line.starts_with("==PROF=="); });
    constexpr std::size_t mostQuotedLines = 5;
    lines.resize(std::min(lines.size(), mostQuotedLines));
    throw Unsupported("Nsight Compute failed: {}", fmt::to_string(fmt::join(lines, "\n")));
}

/// A configuration file of the user's could make ncu do anything, such as lock the clocks. Versions before
/// 2023.1 read no such file, and refuse the option.
QStringList optionsAgainstConfigFile() {
    if (runNsightCompute({"--help"}).find("--config-file") == std::string::npos) {
        return {};
    }
    return {"--config-file", "off"};
}

} // namespace

void profileWithNsightCompute(const QStringList& options, const QString& report, const QStringList& program) {
    runNsightCompute(
        optionsAgainstConfigFile() +
        QStringList{"--clock-control", "none", "--profile-from-start", "off", "--export", report} + options +
        program);
}

std::string nsightComputePage(const QString& report, const QStringList& page) {
    return runNsightCompute(optionsAgainstConfigFile() +
                            QStringList{"--import", report, "--csv", "--print-units", "base", "--page"} +
                            page);
}

} // namespace kernelscope
