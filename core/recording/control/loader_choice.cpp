// The loader is the library libOpenCL.so, which finds the drivers and passes a program's calls on to them.
// The recorder is a layer: a library that the loader puts in between if OPENCL_LAYERS names it. Not every
// loader supports layers, so this file finds one that does, such as ocl-icd, and puts it first on the library
// path.
//
// A loader learns of the drivers from .icd files, each of which names a driver's library, in the folder
// OCL_ICD_VENDORS. Some loaders also take a list of libraries in OCL_ICD_FILENAMES.

#include "recording/control/loader_choice.hpp"

#include "base/text.hpp"
#include "formats/files.hpp"
#include "recording/file_format.hpp"
#include "workers/driver_setup.hpp"

#include <QCoreApplication>
#include <QDir>

namespace kernelscope {
namespace {

/// Where KernelScope keeps its own libraries: first in a build, and then in an installation.
QStringList ownFolders() {
    const QString programs = QCoreApplication::applicationDirPath();
    return {programs, programs + "/../lib/kernelscope"};
}

QString recorderPath() {
    for (const QString& folder : ownFolders()) {
        if (const QFileInfo file(folder + "/kernelscope-recorder.so"); file.exists()) {
            return file.canonicalFilePath();
        }
    }
    throw InputError("kernelscope-recorder.so is not in {}", ownFolders().join(" or ").toStdString());
}

/// Whether the OpenCL loader at this path reads an environment variable. If it does, its file contains the
/// variable's name.
bool readsVariable(const QString& loader, const char* variable) {
    QFile file(loader);
    return file.open(QIODevice::ReadOnly) && file.readAll().contains(variable);
}

/// The path of the first OpenCL loader that supports layers. The CUDA toolkit's loader silently ignores
/// layers, so the first loader on the library path may be of no use.
QString loaderWithLayers() {
    constexpr auto name = "libOpenCL.so.1";
    // The system's loaders come in the dynamic linker's order, and then any that was installed with
    // KernelScope.
    const QStringList candidates = installedCopiesOf(name) << ownFolders().back() + '/' + name;
    for (const QString& loader : candidates) {
        if (readsVariable(loader, "OPENCL_LAYERS")) {
            return QFileInfo(loader).absoluteFilePath();
        }
    }
    throw InputError("recording needs an OpenCL loader that takes layers; install ocl-icd 2.3 or later (on "
                     "Debian, ocl-icd-libopencl1)");
}

/// The value of a variable such as LD_LIBRARY_PATH, with `entry` put in front.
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

} // namespace

std::map<std::string, std::string> variablesForRecording(const QString& folder) {
    const QString loader = loaderWithLayers();
    QFile::link(recorderPath(), folder + "/kernelscope-recorder.so");
    for (const char* name : {"/libOpenCL.so", "/libOpenCL.so.1"}) {
        QFile::link(loader, folder + name);
    }
    // The recorder comes first in OPENCL_LAYERS, since some loaders cut that variable down to its first
    // layer, and child processes inherit only that.
    std::map<std::string, std::string> variables{
        {ksr::folderVariable, folder.toStdString()},
        {"OPENCL_LAYERS", prepended(folder + "/kernelscope-recorder.so", "OPENCL_LAYERS")},
        {"LD_LIBRARY_PATH", prepended(folder, "LD_LIBRARY_PATH")}};

    // If the program's usual loader is replaced by ocl-icd, which sorts the platforms, the program must still
    // find the same drivers in the same order. The usual loader is the first on the library path. It is
    // replaced if it takes no layers, and it is ocl-icd itself if it reads OCL_ICD_PLATFORM_SORT.
    const QString usual = installedCopiesOf("libOpenCL.so.1").value(0);
    const bool replacesUnsortedLoader = !usual.isEmpty() && !readsVariable(usual, "OCL_ICD_PLATFORM_SORT") &&
                                        !readsVariable(usual, "OPENCL_LAYERS");
    if (replacesUnsortedLoader) {
        const QStringList drivers = driversOf(usual);
        // The recorder reads this list, and sorts the platforms by it.
        writeFileAtomically(folder.toStdString() + ksr::driversName, drivers.join('\n').toStdString());
        const bool wouldMissNamedDrivers = !drivers.empty() &&
                                           !qEnvironmentVariableIsEmpty("OCL_ICD_FILENAMES") &&
                                           !readsVariable(loader, "OCL_ICD_FILENAMES");
        if (wouldMissNamedDrivers) {
            variables["OCL_ICD_VENDORS"] = writeVendorsFolder(drivers, folder);
        }
    }
    return variables;
}

} // namespace kernelscope
