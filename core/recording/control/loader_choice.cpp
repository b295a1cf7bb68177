#include "recording/control/loader_choice.hpp"

#include "base/errors.hpp"
#include "formats/files.hpp"
#include "recording/file_format.hpp"
#include "workers/driver_setup.hpp"

#include <QCoreApplication>
#include <QDir>

namespace kernelscope {
namespace {

/// Where a build and an installation keep their libraries.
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

/// A loader that reads a variable has its name in its file.
bool readsVariable(const QString& loader, const char* variable) {
    QFile file(loader);
    return file.open(QIODevice::ReadOnly) && file.readAll().contains(variable);
}

/// The CUDA toolkit's loader ignores layers without a word, so the first one on the path may not do.
QString loaderWithLayers() {
    constexpr auto name = "libOpenCL.so.1";
    const QStringList candidates = installedCopiesOf(name) << ownFolders().back() + '/' + name;
    for (const QString& loader : candidates) {
        if (readsVariable(loader, "OPENCL_LAYERS")) {
            return QFileInfo(loader).absoluteFilePath();
        }
    }
    throw InputError("recording needs an OpenCL loader that takes layers; install ocl-icd 2.3 or later (on "
                     "Debian, ocl-icd-libopencl1)");
}

std::string before(const QString& entry, const char* variable) {
    const QByteArray usual = qgetenv(variable);
    return entry.toStdString() + (usual.isEmpty() ? "" : ':' + usual.toStdString());
}

/// Containers name their drivers in OCL_ICD_FILENAMES. A loader that does not read it gets them in a folder.
QString vendorsFolderIn(const QString& folder) {
    const QString vendors = folder + "/vendors";
    QDir().mkpath(vendors);
    QStringList drivers = qEnvironmentVariable("OCL_ICD_FILENAMES").split(':', Qt::SkipEmptyParts);
    for (const std::string& registered : registeredDrivers()) {
        drivers.append(
            QString::fromStdString(registered.ends_with(".icd") ? readTextFile(registered, 4096) : registered)
                .trimmed());
    }
    drivers.removeDuplicates();
    for (qsizetype index = 0; index < drivers.size(); ++index) {
        writeFileAtomically(fmt::format("{}/{:03}.icd", vendors.toStdString(), index),
                            drivers[index].toStdString() + '\n');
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
    // The recorder comes first, since some loaders leave only the first layer in the variable for child
    // processes.
    std::map<std::string, std::string> variables{
        {ksr::folderVariable, folder.toStdString()},
        {"OPENCL_LAYERS", before(folder + "/kernelscope-recorder.so", "OPENCL_LAYERS")},
        {"LD_LIBRARY_PATH", before(folder, "LD_LIBRARY_PATH")}};
    const QStringList usual = installedCopiesOf("libOpenCL.so.1");
    const bool losesDrivers =
        !qEnvironmentVariableIsEmpty("OCL_ICD_FILENAMES") && !readsVariable(loader, "OCL_ICD_FILENAMES") &&
        std::ranges::any_of(usual,
                            [](const QString& other) { return readsVariable(other, "OCL_ICD_FILENAMES"); });
    if (losesDrivers) {
        variables["OCL_ICD_VENDORS"] = vendorsFolderIn(folder).toStdString();
    }
    return variables;
}

} // namespace kernelscope
