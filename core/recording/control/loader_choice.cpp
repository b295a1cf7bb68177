// The loader is the library libOpenCL.so, which finds the drivers and passes a program's calls on to them.
// The recorder is a layer: a library that the loader puts in between if OPENCL_LAYERS names it. Not every
// loader supports layers, so this file finds one that does, such as ocl-icd, and has app/loader-switch put it
// in place of those that do not. A program whose loader supports layers keeps it.
//
// A loader learns of the drivers from .icd files, each of which names a driver's library, in the folder
// OCL_ICD_VENDORS. Some loaders also take a list of libraries in OCL_ICD_FILENAMES.

#include "recording/control/loader_choice.hpp"

#include "base/text.hpp"
#include "formats/files.hpp"
#include "recording/file_format.hpp"
#include "workers/driver_libraries.hpp"
#include "workers/driver_setup.hpp"

#include <QCoreApplication>
#include <QDir>
#include <QStandardPaths>

namespace kernelscope {
namespace {

/// Where KernelScope keeps its own libraries: first in a build, and then in an installation.
QStringList ownFolders() {
    const QString programs = QCoreApplication::applicationDirPath();
    return {programs, programs + "/../lib/kernelscope"};
}

/// Makes a link in `folder` to one of KernelScope's own libraries, and returns the link's path. The variables
/// that name such a library are split at colons and spaces, which the library's own path may have.
QString linkToOwnLibrary(const QString& name, const QString& folder) {
    for (const QString& own : ownFolders()) {
        if (const QFileInfo file(own + '/' + name); file.exists()) {
            QFile::link(file.canonicalFilePath(), folder + '/' + name);
            return folder + '/' + name;
        }
    }
    throw InputError("{} is not in {}", name.toStdString(), ownFolders().join(" or ").toStdString());
}

bool fileContains(const QString& path, QByteArrayView bytes) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) && file.readAll().contains(bytes);
}

/// Whether the OpenCL loader at this path reads an environment variable. If it does, its file contains the
/// variable's name.
bool readsVariable(const QString& loader, const char* variable) {
    return fileContains(loader, variable);
}

constexpr auto loaderFileName = "libOpenCL.so.1";

/// The loaders that the program might use, the likeliest first: any that it names itself, and the installed
/// ones.
QStringList possibleLoadersOf(const std::string& program) {
    QStringList loaders = installedCopiesOf(loaderFileName);
    QString path = QString::fromStdString(program);
    if (!path.contains('/')) {
        path = QStandardPaths::findExecutable(path);
    }
    if (const QString own = librariesNeededBy(path)[loaderFileName]; !own.isEmpty()) {
        loaders.prepend(own);
    }
    return loaders;
}

/// Those that silently ignore layers, as the CUDA toolkit's does. One that looks for drivers in a folder of
/// its own stays, since the program must keep its drivers.
QStringList loadersToReplace(QStringList loaders) {
    loaders.removeIf([](const QString& loader) {
        constexpr std::string_view usualVendors("\0/etc/OpenCL/vendors", 20);
        const bool hasOwnVendors = fileContains(loader, "/OpenCL/vendors") &&
                                   !fileContains(loader, {usualVendors.data(), usualVendors.size()});
        return hasOwnVendors || readsVariable(loader, "OPENCL_LAYERS");
    });
    return loaders;
}

/// The path of the first OpenCL loader that supports layers.
QString loaderWithLayers(const QStringList& installed) {
    const QStringList candidates = installed + QStringList{ownFolders().back() + '/' + loaderFileName};
    for (const QString& loader : candidates) {
        if (readsVariable(loader, "OPENCL_LAYERS")) {
            return QFileInfo(loader).absoluteFilePath();
        }
    }
    throw InputError("recording needs an OpenCL loader that takes layers; install ocl-icd 2.3 or later (on "
                     "Debian, ocl-icd-libopencl1)");
}

/// The value of a variable such as OPENCL_LAYERS, with `entry` put in front.
std::string prepended(const QString& entry, const char* variable) {
    std::string value = entry.toStdString();
    if (const QByteArray usual = qgetenv(variable); !usual.isEmpty()) {
        value += ':' + usual.toStdString();
    }
    return value;
}

/// The libraries of the drivers that `loader` would load, in the order that Khronos's loader uses: those in
/// OCL_ICD_FILENAMES, and then those of the .icd files as their folder lists them.
QStringList driversOf(const QString& loader) {
    QStringList drivers;
    if (readsVariable(loader, "OCL_ICD_FILENAMES")) {
        drivers = qEnvironmentVariable("OCL_ICD_FILENAMES").split(':', Qt::SkipEmptyParts);
    }
    const QString vendors = qEnvironmentVariable("OCL_ICD_VENDORS", "/etc/OpenCL/vendors");
    for (const QFileInfo& entry :
         QDir(vendors, "*.icd", QDir::Unsorted, QDir::Files | QDir::Readable).entryInfoList()) {
        drivers.append(QString::fromStdString(readTextFile(entry.filePath().toStdString(), MiB)).trimmed());
    }
    drivers.removeDuplicates();
    return drivers;
}

/// Writes an .icd file for each driver into a new folder within `folder`, and returns that folder's path.
/// Containers name their drivers in OCL_ICD_FILENAMES, and a loader that does not read that variable needs
/// such a folder.
std::string writeVendorsFolder(const QStringList& drivers, const QString& folder) {
    const std::string vendors = folder.toStdString() + "/vendors";
    QDir(folder).mkdir("vendors");
    for (qsizetype index = 0; index < drivers.size(); ++index) {
        writeFileAtomically(fmt::format("{}/{}.icd", vendors, index), drivers[index].toStdString() + '\n');
    }
    return vendors;
}

/// ocl-icd sorts the platforms, and may not read OCL_ICD_FILENAMES. This sees to it that a program still
/// finds the drivers that `replaced` would have given it, in the same order.
void keepDriversOf(const QString& replaced, const QString& substitute, const QString& folder,
                   std::map<std::string, std::string>& variables) {
    if (readsVariable(replaced, "OCL_ICD_PLATFORM_SORT")) {
        return; // It is an older ocl-icd.
    }
    const QStringList drivers = driversOf(replaced);
    writeFileAtomically(folder.toStdString() + ksr::driversName, drivers.join('\n').toStdString());
    const bool wouldMissNamedDrivers = !drivers.empty() &&
                                       !qEnvironmentVariableIsEmpty("OCL_ICD_FILENAMES") &&
                                       !readsVariable(substitute, "OCL_ICD_FILENAMES");
    if (wouldMissNamedDrivers) {
        variables["OCL_ICD_VENDORS"] = writeVendorsFolder(drivers, folder);
    }
}

} // namespace

std::map<std::string, std::string> variablesForRecording(const QString& folder, const std::string& program) {
    // The recorder comes first in OPENCL_LAYERS, since some loaders cut that variable down to its first
    // layer, and child processes inherit only that.
    std::map<std::string, std::string> variables{
        {ksr::folderVariable, folder.toStdString()},
        {"OPENCL_LAYERS", prepended(linkToOwnLibrary("kernelscope-recorder.so", folder), "OPENCL_LAYERS")}};

    const QStringList loaders = possibleLoadersOf(program);
    const QStringList replaced = loadersToReplace(loaders);
    if (replaced.empty()) {
        return variables;
    }
    const QString substitute = loaderWithLayers(installedCopiesOf(loaderFileName));
    QFile::link(substitute, folder + ksr::loaderName);
    for (qsizetype index = 0; index < replaced.size(); ++index) {
        QFile::link(QFileInfo(replaced[index]).absoluteFilePath(),
                    folder + ksr::loaderName + QString("-%1").arg(index));
    }
    variables["LD_AUDIT"] = prepended(linkToOwnLibrary("kernelscope-loader-switch.so", folder), "LD_AUDIT");
    // With an audit library, glibc sets thread-local storage aside before it knows the program's libraries.
    // Some, such as jemalloc, need more than it leaves by default.
    variables["GLIBC_TUNABLES"] = prepended("glibc.rtld.optional_static_tls=16384", "GLIBC_TUNABLES");
    // This may set a variable that any loader reads, so it must not happen for a loader that is unlikely to
    // be used.
    if (replaced.front() == loaders.front()) {
        keepDriversOf(replaced.front(), substitute, folder, variables);
    }
    return variables;
}

} // namespace kernelscope
