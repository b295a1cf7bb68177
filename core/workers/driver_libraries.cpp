#include "workers/driver_libraries.hpp"

#include "base/system.hpp"
#include "workers/driver_setup.hpp"

#include <QFileInfo>
#include <QProcess>
#include <QRegularExpression>
#include <QVersionNumber>

namespace kernelscope {
namespace {

/// Holds the user's own LD_PRELOAD while the program starts again.
constexpr auto usersPreloadVariable = "KERNELSCOPE_USERS_PRELOAD";
/// How long to wait for a helper process: the dynamic linker, or a trial start of this program.
constexpr int helperTimeLimitMs = 10'000;

/// The libraries that this process has loaded.
LibraryFiles ownLibraryFiles() {
    LibraryFiles files;
    for (const std::string& path : loadedLibraries()) {
        const QFileInfo file(QString::fromStdString(path));
        files[file.fileName()] = file.canonicalFilePath();
    }
    return files;
}

/// From "/usr/lib/libtbb.so.12.8", returns 12.8. Null for a name such as "libgcc_s.so.1", which does not say
/// how new the file is.
QVersionNumber versionInFileName(const QString& path) {
    QVersionNumber version = QVersionNumber::fromString(path.section(".so.", -1));
    if (version.segmentCount() < 2) {
        return {};
    }
    return version;
}

bool canBePreloaded(const QString& name, const QString& file) {
    // The parts of glibc must match the dynamic linker, and another OpenCL loader would look for other
    // drivers.
    static const QRegularExpression irreplaceable(R"(^lib(c|m|dl|rt|pthread|resolv|OpenCL)\.so)");
    // Spaces and colons separate the entries of LD_PRELOAD.
    return !name.contains(irreplaceable) && !file.contains(' ') && !file.contains(':');
}

/// `own` are the libraries that this process has loaded, and `replacements` the copies that earlier drivers
/// want in their place. Returns `replacements` together with this driver's copies that may be newer.
LibraryFiles withLibrariesOf(const QString& driver, const LibraryFiles& own, LibraryFiles replacements) {
    for (const auto& [name, file] : librariesNeededBy(driver)) {
        // A library is in the driver's way only if this process has loaded another file of the same name.
        if (!own.contains(name) || file == own.at(name) || !canBePreloaded(name, file)) {
            continue;
        }
        const QVersionNumber version = versionInFileName(file);
        if (replacements.contains(name)) {
            // An earlier driver keeps its copy, unless this one is known to be newer.
            const QVersionNumber earlier = versionInFileName(replacements[name]);
            if (!earlier.isNull() && version > earlier) {
                replacements[name] = file;
            }
        } else if (version.isNull() || version > versionInFileName(own.at(name))) {
            replacements[name] = file;
        }
    }
    return replacements;
}

/// The value for LD_PRELOAD: the user's own entries, followed by the replacements.
QString preloadFor(const LibraryFiles& replacements) {
    QString preload = qEnvironmentVariable("LD_PRELOAD");
    for (const auto& [name, file] : replacements) {
        preload += ' ' + file;
    }
    return preload;
}

/// Whether the replacements have every function that this program needs.
bool programStartsWith(const LibraryFiles& replacements) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("LD_PRELOAD", preloadFor(replacements));
    // The linker then looks up every function at the start, so a missing one fails even --version.
    environment.insert("LD_BIND_NOW", "1");
    QProcess trial;
    trial.setProcessEnvironment(environment);
    trial.setStandardInputFile(QProcess::nullDevice());
    trial.start(QString::fromStdString(ownProgramPath()), {"--version"});
    return trial.waitForFinished(helperTimeLimitMs) && trial.exitStatus() == QProcess::NormalExit &&
           trial.exitCode() == 0;
}

} // namespace

LibraryFiles librariesNeededBy(const QString& path) {
    QProcess linker;
    linker.setStandardInputFile(QProcess::nullDevice());
    linker.start(QString::fromStdString(dynamicLinkerPath()), {"--list", path});
    linker.waitForFinished(helperTimeLimitMs);

    // A line is "\tlibfoo.so.1 => /opt/lib/libfoo.so.1 (0x00007f88d6d24000)".
    static const QRegularExpression line(R"((\S+) => (/.*) \(0x)");
    LibraryFiles files;
    for (const QRegularExpressionMatch& match : line.globalMatch(QString::fromUtf8(linker.readAll()))) {
        files[match.captured(1)] = QFileInfo(match.captured(2)).canonicalFilePath();
    }
    return files;
}

void preferDriversLibraries() {
    if (qEnvironmentVariableIsSet(usersPreloadVariable)) {
        // This is the second start. The programs that this one runs must not get the drivers' libraries.
        qputenv("LD_PRELOAD", qgetenv(usersPreloadVariable));
        qunsetenv(usersPreloadVariable);
        return;
    }
    if (qEnvironmentVariableIsSet(librariesChosenVariable)) {
        return;
    }
    // Collect the drivers' newer libraries, one driver at a time. A driver's libraries are left out if this
    // program would not start with them.
    const LibraryFiles own = ownLibraryFiles();
    LibraryFiles replacements;
    for (const std::string& driver : registeredDrivers()) {
        const LibraryFiles wanted = withLibrariesOf(libraryOfDriver(driver), own, replacements);
        if (wanted != replacements && programStartsWith(wanted)) {
            replacements = wanted;
        }
    }
    if (!replacements.empty()) {
        qputenv(usersPreloadVariable, qgetenv("LD_PRELOAD"));
        qputenv("LD_PRELOAD", QFile::encodeName(preloadFor(replacements)));
        restartOwnProgram();
    }
}

} // namespace kernelscope
