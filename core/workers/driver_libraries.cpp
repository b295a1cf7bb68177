#include "workers/driver_libraries.hpp"

#include "base/system.hpp"
#include "workers/driver_setup.hpp"

#include <QFileInfo>
#include <QProcess>
#include <QRegularExpression>
#include <QVersionNumber>

namespace kernelscope {
namespace {

/// The real path of each library's file, by the name that programs ask for, such as "libtbb.so.12".
using LibraryFiles = std::map<QString, QString>;

LibraryFiles ownLibraryFiles() {
    LibraryFiles files;
    for (const std::string& path : loadedLibraries()) {
        const QFileInfo file(QString::fromStdString(path));
        files[file.fileName()] = file.canonicalFilePath();
    }
    return files;
}

/// The libraries that a driver would load in a process of its own. The dynamic linker lists them without
/// running any of the driver's code.
LibraryFiles libraryFilesOfDriver(const QString& driver) {
    constexpr int timeLimitMs = 1000;
    QProcess linker;
    linker.setStandardInputFile(QProcess::nullDevice());
    linker.start(QString::fromStdString(dynamicLinkerPath()), {"--list", driver});
    linker.waitForFinished(timeLimitMs);

    // A line is "\tlibfoo.so.1 => /opt/lib/libfoo.so.1 (0x00007f88d6d24000)".
    static const QRegularExpression line(R"((\S+) => (/.*) \(0x)");
    LibraryFiles files;
    for (const QRegularExpressionMatch& match : line.globalMatch(QString::fromUtf8(linker.readAll()))) {
        files[match.captured(1)] = QFileInfo(match.captured(2)).canonicalFilePath();
    }
    return files;
}

/// From "/usr/lib/libtbb.so.12.8", returns 12.8.
QVersionNumber versionInFileName(const QString& path) {
    return QVersionNumber::fromString(path.section(".so.", -1));
}

bool shouldReplace(const QString& current, const QString& ofDriver) {
    // LD_PRELOAD cannot hold a path with a space or a colon.
    if (ofDriver == current || ofDriver.contains(' ') || ofDriver.contains(':')) {
        return false;
    }
    // A name such as "libgcc_s.so.1" does not say which copy is newer. The driver then gets the one it came
    // with.
    const QVersionNumber version = versionInFileName(ofDriver);
    return version.segmentCount() < 2 || version > versionInFileName(current);
}

} // namespace

void preferDriversLibraries() {
    if (qEnvironmentVariableIsSet(librariesChosenVariable)) {
        return;
    }
    const LibraryFiles own = ownLibraryFiles();
    LibraryFiles chosen = own;
    for (const std::string& driver : registeredDrivers()) {
        for (const auto& [name, file] : libraryFilesOfDriver(libraryOfDriver(driver))) {
            // Another OpenCL loader would look for other drivers.
            if (own.contains(name) && !name.startsWith("libOpenCL.") && shouldReplace(chosen[name], file)) {
                chosen[name] = file;
            }
        }
    }
    if (chosen == own) {
        return;
    }
    QString preloaded = qEnvironmentVariable("LD_PRELOAD");
    for (const auto& [name, file] : chosen) {
        if (file != own.at(name)) {
            preloaded += ' ' + file;
        }
    }
    qputenv("LD_PRELOAD", QFile::encodeName(preloaded));
    qputenv(librariesChosenVariable, "1");
    restartOwnProgram();
}

} // namespace kernelscope
